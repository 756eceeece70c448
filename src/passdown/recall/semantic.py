"""Search by meaning: a sentence model through ONNX, and the nearest entries by its vectors."""

import os
from functools import lru_cache
from pathlib import Path

from passdown.base import config, files
from passdown.base.entry import stable_hash
from passdown.base.errors import PassdownError, describe
from passdown.base.project import Project, file_key
from passdown.index import vectors as vector_store
from passdown.index.rows import Filter
from passdown.index.store import Index

# Both libraries report usage to their makers unless they are told, before loading, not to.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
try:
    import huggingface_hub
    import numpy as np
    import onnxruntime
    import tokenizers
    from numpy.typing import NDArray
except ImportError as missing:
    raise PassdownError(
        f"--semantic needs {missing.name}, from the extra passdown[semantic]. "
        "In passdown's checkout, run: pipx install --force '.[semantic]'\n"
        "If you did not use pipx, see docs/install.md."
    ) from None

Array = NDArray[np.float32]
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MAX_TOKENS = 192
_BY_WORDS, _BY_CROWD = 0.3, 0.4  # beside 1 for the cosine, and 1 for the tokens' alignment
_ALIGNED = 20
_REMEDY = "Set `semantic_model` in config.toml to a Hugging Face name or folder with an ONNX model."


class Model:
    def __init__(self, name: str) -> None:
        weights, self.vocabulary = _locate(name, _WEIGHTS), _locate(name, ("tokenizer.json",))
        self.key = f"{Path(weights).resolve()} {files.modified(weights)}"
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = tokenizers.Tokenizer.from_file(self.vocabulary)
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library has an exception class of its own
            raise PassdownError(f"{name} cannot be loaded ({describe(error)}). {_REMEDY}") from None
        self.tokens = lru_cache(maxsize=_ALIGNED)(self.run)
        if hasattr(tokenizer, "compile"):  # tokenizers 1.0 split the settings from the encoder
            tokenizer.padding = tokenizer.truncation = None
            self._encode = tokenizer.compile().encode
        else:
            tokenizer.no_padding()  # type: ignore[attr-defined]
            tokenizer.no_truncation()  # type: ignore[attr-defined]
            self._encode = tokenizer.encode  # type: ignore[attr-defined]

    def run(self, text: str) -> Array:
        """One text at a time: in a batch, a quantised model's vectors depend on the others."""
        ids = self._encode(text[: 20 * _MAX_TOKENS]).ids
        row = np.array([ids[:-1][: _MAX_TOKENS - 1] + ids[-1:]], dtype=np.int64)
        given = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        wanted = {port.name: given[port.name] for port in self._session.get_inputs()}
        output = self._session.run(None, wanted)[0]
        return np.asarray(output.reshape(-1, output.shape[-1]), dtype=np.float32)

    def embed(self, text: str) -> Array:
        return _unit(self.run(text).mean(axis=0))

    def align(self, query: str, text: str) -> float:
        """How near each token of the query comes to its nearest in the text."""
        asked = self.tokens(query)
        weights = (asked**2).sum(axis=1)  # the model gives filler short vectors
        nearest = (_unit(asked) @ _unit(self.tokens(text)).T).max(axis=1)
        return float(nearest @ weights / weights.sum())


def _unit(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)


def _locate(name: str, choices: tuple[str, ...]) -> str:
    """A file of the model. The network is used only if no copy is on this machine."""
    if (folder := Path(os.path.expanduser(name))).is_dir():
        paths = (folder / choice for choice in choices)
        if found := next(filter(Path.is_file, paths), None):
            return str(found)
        raise PassdownError(f"{folder} holds no {choices[-1]}. {_REMEDY}")
    if name.startswith(("~", ".")) or folder.is_absolute():
        raise PassdownError(f"{folder} is not a folder. {_REMEDY}")
    problem = ""
    for offline in (True, False):
        for choice in choices:
            try:
                return str(huggingface_hub.hf_hub_download(name, choice, local_files_only=offline))
            except Exception as error:
                problem = type(error).__name__
                if not offline and problem != "RemoteEntryNotFoundError":
                    break
    raise PassdownError(f"{name} cannot be fetched ({problem}). Check the network. {_REMEDY}")


class Vectors:
    """Scores entries by how near their meaning is to a query."""

    def __init__(self, project: Project) -> None:
        self.model = Model(config.load(project).semantic_model)
        self._path = project.cache(f"vectors-{file_key(project.checkout + self.model.key)}.sqlite")

    def __call__(
        self, index: Index, query: str, chosen: Filter, by_words: dict[int, float]
    ) -> dict[int, float]:
        """Scores by entry number, for the entries that words found and as many by meaning."""
        rows = [
            (n, text, stable_hash(text), passes) for n, text, passes in index.entries.texts(chosen)
        ]
        alive = {key for _, _, key, _ in rows}
        if not (rows := [row for row in rows if row[3]]):
            return {}
        stored = vector_store.load(
            self._path,
            {key: text for _, text, key, _ in rows},
            alive,
            lambda text: self.model.embed(text).tobytes(),
        )
        vectors = np.frombuffer(b"".join(stored[row[2]] for row in rows), np.float32)
        vectors = vectors.reshape(len(rows), -1)
        words = np.array([by_words.get(row[0], 0) for row in rows])
        scores = vectors @ self.model.embed(query) + _BY_WORDS * words
        best = np.argsort(-scores, kind="stable")[: max(len(by_words), 3 * _ALIGNED)]
        scores = scores[best]
        # An entry that is near to everything says little by being near to the query.
        crowd = np.array([np.sort(vectors @ vectors[at])[-11:-1].sum() / 10 for at in best[:200]])
        scores -= _BY_CROWD * np.pad(crowd, (0, len(best) - len(crowd)), constant_values=1)
        for at in np.argsort(-scores, kind="stable")[:_ALIGNED]:
            scores[at] += max(0, self.model.align(query, rows[best[at]][1]))
        return {rows[at][0]: 1 + float(score) for at, score in zip(best, scores, strict=True)}

    def nearest(self, query: str, texts: list[str]) -> list[int]:
        """The places of excerpts' texts, the nearest to the query first."""
        keys = list(map(stable_hash, texts))
        path = self._path.replace(".sqlite", "-excerpts.sqlite")
        wanted = dict(zip(keys, texts, strict=True))
        stored = vector_store.load(
            path, wanted, set(keys), lambda text: self.model.embed(text).tobytes()
        )
        vectors = np.frombuffer(b"".join(stored[key] for key in keys), np.float32)
        scores = vectors.reshape(len(keys), -1) @ self.model.embed(query) if keys else vectors
        return [int(at) for at in np.argsort(-scores, kind="stable")[:2000]]

    def likeness(self, query: str, text: str) -> tuple[float, float]:
        """The cosine of the two, and how well their tokens align."""
        asked, said = (_unit(self.model.tokens(each).mean(axis=0)) for each in (query, text))
        return float(asked @ said), self.model.align(query, text)
