"""Guessing gotchas, decisions and questions from the way an agent talks. All are unconfirmed.

The sentences that score best become entries, with the sentences that complete them. Of several
on one subject, the fuller and later explanation wins.
"""

import re
from dataclasses import dataclass

from passdown.agents.session import Event
from passdown.base.entry import Entry
from passdown.base.scrub import Scrubber
from passdown.base.text import overlap, shorten, words
from passdown.extract import cues, prose
from passdown.extract.recent import Recent

_MOST = {"gotcha": 6, "decision": 2, "question": 1}
_WINDOW = 600_000  # characters of prose, the latest: several times what a long session holds
_LONGEST = 100_000
_FIX_WITHIN = 2  # replies after the cause
_PIPED = re.compile(r"\| *(?:tail|head|tee)\b")
_ANSWERED = re.compile(r'"([^"\n]{10,300})"="([^"\n]{2,200})"')


@dataclass
class _Guess:
    score: float
    position: int
    entry: Entry
    fresh: bool


class Rules:
    def __init__(self, scrub: Scrubber, echoes: prose.Echoes) -> None:
        self._scrub, self._echoes = scrub, echoes
        self._said: Recent[tuple[Event, str]] = Recent(_WINDOW)
        self._failure = ""  # the output that the next reply is about
        self._guesses: list[_Guess] = []
        self._position = 0
        self._unfixed: _Guess | None = None

    def see(self, event: Event) -> None:
        if event.subagent or event.denied:
            return
        if event.kind == "command":
            # A pipe hides the exit status, so such output is judged by its words.
            hidden = "2>&1" in event.target and _PIPED.search(event.target)
            self._failure = event.text if event.failed or hidden else ""
        elif event.kind in ("reply", "plan", "answer") and len(event.text) < _LONGEST:
            failure = self._failure if len(self._failure) < _LONGEST else ""
            self._said.add((event, failure), len(event.text) + len(failure) // 10)
        if event.kind in ("prompt", "reply", "edit"):
            self._failure = ""

    def _keep(self, event: Event, score: float, entry: Entry) -> None:
        entry.source, entry.origin, entry.confirmed = event.id, "rules", False
        self._guesses.append(guess := _Guess(score, self._position, entry, event.fresh))
        if entry.kind == "gotcha" and not entry.detail:
            self._unfixed = guess

    def _read_answer(self, event: Event) -> None:
        for question, answer in _ANSWERED.findall(self._scrub(event.text)):
            if "commit" not in question.lower():  # that is a matter of the moment
                text = (
                    f"{question} The user chose: {_finished(answer.removesuffix(' (Recommended)'))}"
                )
                self._keep(event, cues.THRESHOLD["decision"], Entry(kind="decision", text=text))

    def _read(self, event: Event, failure: str) -> None:
        self._position += 1
        said = prose.sentences(self._scrub(event.text))[:200]
        waiting = self._unfixed
        if (
            waiting
            and not waiting.entry.detail
            and self._position - waiting.position <= _FIX_WITHIN
        ):
            subject = _terms(waiting.entry.text)
            fixes = [s for s in said if cues.NAMED_FIX.search(s) and _terms(s) & subject]
            waiting.entry.detail = _fix(fixes)
        error = self._error(failure, " ".join(said[:2]))
        best: dict[str, tuple[float, int]] = {}
        for at, sentence in enumerate(said):
            if not _can_stand(sentence):
                continue
            announced = at > 0 and len(said[at - 1]) < 40 and bool(cues.CAUSE.search(said[at - 1]))
            scores = cues.scores(sentence, announced=announced, after_error=bool(error) and at < 2)
            kind = max(scores, key=lambda kind: scores[kind] - cues.THRESHOLD[kind])
            if scores[kind] >= cues.THRESHOLD[kind] and scores[kind] > best.get(kind, (0, 0))[0]:
                best[kind] = scores[kind], at
        for kind, (score, at) in best.items():
            self._keep(event, score, _around(kind, said, at, error if at < 2 else ""))

    def _error(self, failure: str, reaction: str) -> str:
        """The line of the failed command's output that the agent's next words are about."""
        if not cues.error_lines(failure):
            return ""
        about = _terms(reaction)
        lines = cues.error_lines(self._scrub(failure))
        line = max(lines, key=lambda line: len(_terms(line) & about), default="")
        return line if _terms(line) & about or cues.CAUSE.search(reaction) else ""

    def entries(self, stated: list[Entry]) -> list[Entry]:
        """The best guesses from new records, on subjects that no stated entry covers."""
        for event, failure in self._said.take():
            if event.kind == "answer":
                self._read_answer(event)
            else:
                self._read(event, failure)
        taken = [_terms(f"{entry.text} {entry.detail}") for entry in stated]
        chosen: list[_Guess] = []

        def merit(guess: _Guess) -> float:
            return guess.score + bool(guess.entry.detail) + guess.position / (self._position or 1)

        for guess in sorted(self._guesses, key=merit, reverse=True):
            entry = guess.entry
            terms = _terms(f"{entry.text} {entry.detail}")
            full = sum(other.entry.kind == entry.kind for other in chosen) >= _MOST[entry.kind]
            error = entry.text.partition("` — ")[0].removeprefix("`")
            if full or any(error in other.text for other in stated):
                continue
            if any(overlap(terms, other) > 0.4 for other in taken):
                continue
            if not any(map(self._echoes.resembles, filter(None, (entry.text, entry.detail)))):
                chosen.append(guess)
                taken.append(terms)
        return [guess.entry for guess in sorted(chosen, key=lambda g: g.position) if guess.fresh]


def _terms(text: str) -> set[str]:
    return {word for word in words(text) if len(word) > 3} - {"that", "this", "with", "from"}


def _can_stand(sentence: str) -> bool:
    bare = cues.OPENER.sub("", sentence)
    lead_in = bare.endswith((":", "：")) and len(bare) < 60
    chat = bare.endswith("?") or cues.NARRATION.match(bare) or cues.ASIDE.search(bare)
    return not (len(bare) < 25 or lead_in or chat)


def _around(kind: str, said: list[str], at: int, error: str) -> Entry:
    """The entry around one sentence: what it refers back to, what explains it, and its fix."""
    text, rest = _finished(said[at]), said[at + 1 :]
    refers_back = re.match(r"(?i)(?:this|that|these|those|it|they|both|but|so|which)\b", said[at])
    before = said[at - 1] if at else ""
    same_subject = before.endswith((".", "。")) and len(_terms(before) & _terms(text)) > 0
    if _can_stand(before) and (refers_back or (same_subject and len(before + text) < 330)):
        text = f"{_finished(before)} {text}"
    detail = _fix(rest) if kind == "gotcha" else ""
    for sentence in rest[:2]:
        following = _finished(sentence)
        if not (_can_stand(sentence) and sentence.endswith((".", "。"))) or following == detail:
            break
        if kind == "decision" and not detail and cues.BECAUSE.search(following):
            detail = following
        elif len(text + following + detail + error) > 520:
            break
        else:
            text = f"{text} {following}"
    if error and error not in text:
        text = f"`{shorten(error.replace('`', chr(39)), 200)}` — {text}"
    return Entry(kind=kind, text=text, detail=detail)


def _fix(said: list[str]) -> str:
    def acts(sentence: str) -> bool:
        if cues.NARRATION.match(sentence):
            return not cues.LOOKING.search(sentence[:30]) and bool(cues.CODE.search(sentence))
        return _can_stand(sentence) and bool(len(sentence) > 45 or cues.CODE.search(sentence))

    named = (s for s in said if cues.NAMED_FIX.search(s) and acts(s))
    likely = (s for s in said[:3] if cues.FIX.search(s) and acts(s))
    return _finished(next(named, "") or next(likely, ""))


def _finished(sentence: str) -> str:
    """A sentence that can stand alone: no interjection, no "let me", a full stop."""
    sentence = cues.OPENER.sub("", sentence)
    sentence = cues.LEAD.sub("", sentence).rstrip(":： ")
    if sentence.partition(" ")[0].isalpha() and sentence.partition(" ")[0].islower():
        sentence = sentence[0].upper() + sentence[1:]
    return sentence + "." if sentence and sentence[-1] not in ".!?。！？" else sentence
