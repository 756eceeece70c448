"""Copying notes from elsewhere into `memory/imported/`, redacted and otherwise as they are."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from passdown.agents import DEFAULT
from passdown.base import config, files, folders
from passdown.base.entry import fingerprint, stable_hash
from passdown.base.errors import PassdownError
from passdown.base.project import Project, file_key
from passdown.base.redact import Redactor
from passdown.base.text import clean
from passdown.base.textfile import TextFile
from passdown.capture.ledger import open_ledger
from passdown.index import sources
from passdown.logs import reader
from passdown.logs.document import Document


@dataclass
class Imported:
    source: str
    status: str  # imported, updated, unchanged, or skipped with a reason
    path: str = ""
    entries: int = 0
    reason: str = ""


def agents_memory(project: Project) -> str:
    """The folder of the notes that the agent keeps by itself for this project."""
    if not Path(folder := DEFAULT.own_memory(project)).is_dir():
        raise PassdownError(
            f"{DEFAULT.title} has no memory for this project in {folder}. Name the notes to import."
        )
    return folder


def _listed(paths: list[str]) -> Iterator[tuple[str, str]]:
    """Each file, with its name below the import folder."""
    for path in map(os.path.realpath, paths):
        if os.path.isdir(path):
            for file in sorted(sources.walk(path)):
                yield file, os.path.relpath(file, os.path.dirname(path)).lstrip(".")
        else:
            name = os.path.basename(path).lstrip(".")
            yield path, name if name.lower().endswith(".md") else f"{name}.md"


def bring(project: Project, paths: list[str]) -> list[Imported]:
    if missing := next((path for path in paths if not os.path.exists(path)), ""):
        raise PassdownError(f"{missing} does not exist. Name a markdown file or a folder of them.")
    with open_ledger(project) as ledger:
        importer = _Importer(project, ledger.forgotten())
        try:
            return [importer.bring(source, name) for source, name in _listed(paths)]
        finally:
            files.save_state(project.state("imports.json"), importer.known)


class _Importer:
    def __init__(self, project: Project, forgotten: set[int]) -> None:
        self._project, self._forgotten = project, forgotten
        self._memory = os.path.dirname(config.log_dir(project))
        self._redact = Redactor(config.load(project).redact)
        # Each source's copy, and hashes of the source and of the copy as they were last seen.
        self.known = files.load_state(project.state("imports.json"))
        self._present = {_hash(TextFile(path).text): path for path in sources.walk(self._memory)}

    def bring(self, source: str, name: str) -> Imported:
        if reason := self._refusal(source):
            return Imported(source, "skipped", reason=reason)
        text = self._redact(TextFile(source).text)
        copy, source_was, copy_was = self.known.get(source, ("", 0, 0))
        if twin := (copy if _hash(text) == source_was else self._present.get(_hash(text))):
            return Imported(
                source, "unchanged", self._project.relative(os.path.join(self._memory, twin))
            )
        path = os.path.join(self._memory, copy) if copy else self._new_path(source, name)
        shown = self._project.relative(path)
        if copy and _hash(TextFile(path).text) != copy_was:
            return Imported(source, "skipped", shown, reason=f"you have changed or deleted {shown}")
        document = Document(path, self._redact)
        document.set_text(text)
        document.remove([e for e in document.log.entries if fingerprint(e) in self._forgotten])
        document.save()
        os.utime(path, (changed := files.modified(source), changed))  # an undated note's only date
        self.known[source] = (
            os.path.relpath(path, self._memory),
            _hash(text),
            _hash(document.text),
        )
        self._present[_hash(text)] = path
        return Imported(source, "updated" if copy else "imported", shown, len(document.log.entries))

    def _refusal(self, source: str) -> str:
        if folders.inside(source, os.path.realpath(self._memory)):
            return "it is in the memory folder, and read in place"
        if not os.path.isfile(source) or os.path.getsize(source) > reader.MAX_BYTES:
            return f"it is not a file of at most {reader.MAX_BYTES // 10**6} MB"
        if "\0" in (text := TextFile(source).text):
            return "it is not text"
        lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
        is_index = os.path.basename(source) == "MEMORY.md"
        if not lines or (is_index and all(re.match(r"\W*\[.+\]\(.+\.md\)", x) for x in lines)):
            return "it has no notes of its own"
        return ""

    def _new_path(self, source: str, name: str) -> str:
        path = os.path.join(self._memory, "imported", name)
        if os.path.lexists(path):
            path = os.path.join(self._memory, "imported", file_key(source)[:6], name)
        if not folders.inside(os.path.realpath(path), os.path.realpath(self._memory)):
            raise PassdownError(f"{path} leads out of the memory folder. Remove the link.")
        return path


def _hash(text: str) -> int:
    return stable_hash(clean(text).strip())
