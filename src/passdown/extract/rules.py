"""Guessing gotchas, decisions and questions from the way an agent talks. All are unconfirmed.

A sentence earns points for each cue that it holds. The best few become entries, with the
sentences that complete them, and of several on one subject the later explanation wins.
"""

import heapq
import re
from dataclasses import dataclass, field

from passdown.extract import prose
from passdown.extract.scrub import Scrubber
from passdown.model import Entry
from passdown.text import overlap, shorten, words
from passdown.transcripts.session import Event


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_CAUSE = _cue(
    r"\b(?:issue|problem|bug|cause|culprit|reason|error|failure|catch)s? (?:here )?(?:is|was|were|:)"
    r"|root cause|caused by|turns out|that's (?:the (?:bug|issue|problem)|why)|which is (?:why|how)"
    r"|found (?:it|the (?:issue|problem|bug|cause))|i see the (?:issue|problem)|原因|根因|问题是|問題是"
)
_SURPRISE = _cue(
    r"\b(?:does|do|did|is|are|was|ca|wo|could)(?:n't|n?not| not)\b|\b(?:never|no longer|only|silently"
    r"|actually|by default|requires?|needs?|must|expects?|ignores?|instead|still|stale|cached)\b|不|沒|没"
)
_TROUBLE = _cue(
    r"\b(?:fail\w*|break\w*|broken?|crash\w*|hang\w*|leak\w*|corrupt\w*|refus\w*|reject\w*|errors?"
    r"|missing|flak\w+|mismatch\w*|conflict\w*|timeouts?|times out|denied|wrong|twice)\b|失敗|失败|錯誤|错误"
)
_BECAUSE = _cue(r"\b(?:because|since|due to|so|which means|causing|causes)\b|因為|因为|導致|导致")
_FIX = _cue(
    r"\b(?:fix(?:ed)?|solution|workaround|instead|(?:i|we) (?:need|have) to|needs? to|must|switch\w*"
    r"|chang(?:e|ed)|replac\w+|use|set|add(?:ed)?|pass(?:ing)?|renam\w+|remov\w+)\b|修|改"
)
_NAMED_FIX = _cue(
    r"\b(?:the|a|simplest|real) (?:\w+ )?(?:fix|solution|workaround)\b(?! works)|^fix:"
)
_CHOICE = _cue(
    r"\b(?:rather than|instead of|decided|chose|opted|going with|went with|go with|settled on"
    r"|the right (?:tool|call|choice|approach)|deliberately|intentionally|on purpose|for now)\b"
)
_OPEN = _cue(
    r"\b(?:still (?:unclear|unknown|open|unresolved)|remains? (?:unclear|open|unknown)|not yet "
    r"(?:known|clear|verified)|haven't (?:verified|confirmed|been able)|worth (?:investigating|a follow))"
)
_HEDGE = _cue(
    r"\b(?:might|may|maybe|perhaps|probably|possibly|likely|could be|seems?|suspect|if)\b"
)
_ROUTINE = _cue(
    r"\b(?:lint\w*|gofmt|formatting|unused|imports?|typo|pre-existing|unrelated|expected|my (?:test|edit"
    r"|mistake)|all tests|tests? pass\w*|indentation|you're right|assertion)\b"
)
_NARRATION = _cue(
    r"(?:now,? |first,? |next,? )?(?:let me|let's|i'll|i will|i need to (?:check|look|see))\b"
)
_LOOKING = _cue(
    r"\b(?:check|look|see|verify|read|find|investigate|confirm|run|search|debug|examine)\b"
)
_OPENER = _cue(
    r"^(?:(?:ah|aha|oh|ok|okay|good|great|perfect|right|so|now|wait|hmm|interesting|confirmed|exactly|yes"
    r"|good (?:catch|point|question)|you're (?:absolutely )?right|i see(?: the \w+)?|(?:i )?found (?:it|the \w+))"
    r"(?: now)?(?:[!.,:]+| [—–-]+)(?: +|$))+"
)
_CODE = re.compile(r"`[^`]+`|\b\w+[_.]\w\w+|\b[a-z]+[A-Z]\w+|--\w+")
_ERROR_LINE = re.compile(
    r"(?im)^[^\n]{0,160}?(?:\w*error\b[^\n]{0,12}:|exception:|fatal:|panic:|not found|no such file"
    r"|permission denied|refused|cannot |can't |unable to |unknown (?:option|flag)|failed to )[^\n]{0,300}$"
)
_SLIP = _cue(
    r"no matches found|parse error|\(eval\)|syntax error near|no such file or dir|tool_use_error"
)
_ANY_CUE = _cue("|".join(c.pattern for c in (_CAUSE, _TROUBLE, _SURPRISE, _CHOICE, _OPEN)))

_THRESHOLD = {"gotcha": 4.5, "decision": 4.0, "question": 3.0}
_MOST = {"gotcha": 5, "decision": 2, "question": 1}
_SHORTLIST = 200


@dataclass(order=True)
class _Guess:
    score: float
    position: int
    kind: str = field(compare=False)
    event: Event = field(compare=False)
    text: str = field(compare=False)
    detail: str = field(compare=False)

    def terms(self) -> set[str]:
        return {word for word in words(f"{self.text} {self.detail}") if len(word) > 3}


def error_line(output: str) -> str:
    """The line of a command's output that names its error, or nothing."""
    lines = [match[0].strip() for match in _ERROR_LINE.finditer(output)]
    return "" if not lines else lines[-1] if "Traceback" in output else lines[0]


class Rules:
    def __init__(self, scrub: Scrubber, echoes: prose.Echoes) -> None:
        self._scrub, self._echoes = scrub, echoes
        self._guesses: list[_Guess] = []  # a heap, so that any session fits in memory
        self._position = 0
        self._failure: Event | None = None  # the command that the next reply is about
        self._unfixed: _Guess | None = None

    def see(self, event: Event) -> None:
        if event.subagent:
            return
        if event.kind == "command" and not event.denied:
            self._failure = event if event.failed else self._failure
        elif event.kind == "prompt":
            self._failure = None
        elif event.kind in ("reply", "plan"):
            self._position += 1
            failure, self._failure = self._failure, None
            if failure or self._unfixed or _ANY_CUE.search(event.text):
                self._read(event, failure)

    def _read(self, event: Event, failure: Event | None) -> None:
        said = prose.sentences(self._scrub(event.text))
        if (waiting := self._unfixed) and self._position - waiting.position <= 2:
            waiting.detail = _fix([s for s in said if _NAMED_FIX.search(s)])
        self._unfixed = (
            waiting
            if waiting and not waiting.detail and self._position - waiting.position < 2
            else None
        )
        error = error_line(self._scrub(failure.text)) if failure else ""
        error = "" if _SLIP.search(error) else error
        best: dict[str, _Guess] = {}
        for at, sentence in enumerate(said[:200]):
            bare = _OPENER.sub("", sentence)
            if len(bare) < 25 or bare.endswith("?") or _NARRATION.match(bare):
                continue
            announced = at > 0 and len(said[at - 1]) < 40 and _CAUSE.search(said[at - 1])
            scores = {
                "gotcha": _gotcha_score(sentence, bool(announced), bool(error and at < 2)),
                "decision": _decision_score(sentence),
                "question": 3.0 * bool(_OPEN.search(sentence)),
            }
            kind = max(scores, key=lambda kind: scores[kind] - _THRESHOLD[kind])
            if scores[kind] >= _THRESHOLD[kind] and (
                kind not in best or scores[kind] > best[kind].score
            ):
                text, detail = _complete(kind, said, at, error if at < 2 else "")
                source = Event(event.kind, event.id, fresh=event.fresh)
                best[kind] = _Guess(scores[kind], self._position, kind, source, text, detail)
        for guess in best.values():
            if guess.kind == "gotcha" and not guess.detail:
                self._unfixed = guess
            heapq.heappush(self._guesses, guess)
            if len(self._guesses) > _SHORTLIST:
                heapq.heappop(self._guesses)

    def entries(self, stated: list[Entry]) -> list[Entry]:
        """The best guesses from new records, on subjects that no stated entry covers."""
        taken = [_Guess(0, 0, e.kind, Event("reply", ""), e.text, e.detail).terms() for e in stated]
        chosen: list[_Guess] = []

        def merit(guess: _Guess) -> float:
            return guess.score + bool(guess.detail) + guess.position / self._position

        for guess in sorted(self._guesses, key=merit, reverse=True):
            terms = guess.terms()
            full = sum(other.kind == guess.kind for other in chosen) >= _MOST[guess.kind]
            if full or any(overlap(terms, other) > 0.4 for other in taken):
                continue
            if not any(map(self._echoes.resembles, filter(None, (guess.text, guess.detail)))):
                chosen.append(guess)
                taken.append(terms)
        return [
            Entry(
                kind=g.kind,
                text=g.text,
                detail=g.detail,
                source=g.event.id,
                origin="rules",
                confirmed=False,
            )
            for g in sorted(chosen, key=lambda guess: guess.position)
            if g.event.fresh
        ]


def _gotcha_score(sentence: str, announced: bool, after_error: bool) -> float:
    return (
        2.5 * (announced or bool(_CAUSE.search(sentence)))
        + 2.5 * after_error
        + 1.0 * bool(_TROUBLE.search(sentence))
        + 1.0 * bool(_SURPRISE.search(sentence))
        + 1.0 * bool(_BECAUSE.search(sentence))
        + 0.75 * min(2, len(_CODE.findall(sentence)))
        - 1.5 * bool(_HEDGE.search(sentence))
        - 2.0 * bool(_ROUTINE.search(sentence))
    )


def _decision_score(sentence: str) -> float:
    return (
        2.5 * bool(_CHOICE.search(sentence))
        + 1.0 * bool(_BECAUSE.search(sentence))
        + 1.0 * bool(re.search(r"(?i)\b(?:i|we)\b|\bkeep|\buse", sentence))
        + 0.5 * bool(_CODE.search(sentence))
        - 1.5 * bool(_HEDGE.search(sentence))
        - 2.0 * bool(_ROUTINE.search(sentence))
    )


def _complete(kind: str, said: list[str], at: int, error: str) -> tuple[str, str]:
    """The text and detail of the entry around one sentence."""
    text = _finished(said[at])
    if at and re.match(r"(?i)(?:this|that|these|those|it|they|both|but|so|which)\b", said[at]):
        before = _finished(said[at - 1])
        if len(before) > 20 and not _NARRATION.match(before):
            text = f"{before} {text}"
    rest = said[at + 1 :]
    detail = _fix(rest) if kind == "gotcha" else ""
    following = _finished(rest[0]) if rest else ""
    explains = following.endswith((".", "。")) and not (
        _NARRATION.match(following) or following in detail
    )
    if explains and len(following) > 25 and len(text + following + detail) < 520:
        if kind == "decision" and _BECAUSE.search(following):
            detail = following
        else:
            text = f"{text} {following}"
    if error and error not in text:
        text = f"`{shorten(error.replace('`', chr(39)), 160)}`. {text}"
    return text, detail


def _fix(said: list[str]) -> str:
    def acts(sentence: str) -> bool:
        vague = len(sentence) < 35 or sentence.endswith("?")
        return not (vague or (_NARRATION.match(sentence) and _LOOKING.search(sentence[:30])))

    named = (s for s in said if _NAMED_FIX.search(s) and acts(s))
    likely = (s for s in said[:3] if _FIX.search(s) and acts(s))
    return _finished(next(named, "") or next(likely, ""))


def _finished(sentence: str) -> str:
    """A sentence that can stand alone: no interjection, no "let me", a full stop."""
    sentence = _OPENER.sub("", sentence)
    sentence = re.sub(
        r"(?i)^(?:now,? )?(?:let me|let's|i'll|i need to) |^(?:the )?fix: ", "", sentence
    )
    sentence = sentence.rstrip(":： ")
    if sentence.partition(" ")[0].isalpha():
        sentence = sentence[0].upper() + sentence[1:]
    return sentence + "." if sentence and sentence[-1] not in ".!?。！？" else sentence
