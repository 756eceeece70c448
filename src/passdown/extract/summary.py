"""A model-free summary, from the client's title and recap and the agent's own reports."""

import re
from collections.abc import Callable

from passdown.agents.session import Event
from passdown.base.text import one_line, shorten

_CHATTER = re.compile(
    r"(?i)(?:let me|let's|now (?:let|i)|i['’](?:ll|m)|i will|i see|you|good (?:catch|point"
    r"|question)|try\b"
    r"|no response|sorry|here(?:'s| is| are)|would you|want me|say the word|if you|yes\b|no[,.])"
)
_FILLER = re.compile(r"(?i)^(?:(?:perfect|great|excellent|done|ok|okay)(?:[!.,]| [—–-]) *|\W+ )+")
_LEANS_BACK = re.compile(r"(?i)(?:it|they|this|that|these|those|both|also)\b")
_WORK = re.compile(
    r"(?i)\b(?:(?:add|fix|chang|updat|remov|creat|implement|mov|renam|replac|switch|refactor|merg"
    r"|bump|migrat|resolv|revert)ed|wrote|built|the (?:issue|problem|cause) was)\b|已|新增"
)
_UNCOMMITTED = re.compile(r"(?i)(?:n't|not|un) ?committed|\bstaged\b|next: commit")
_REPORTS = 30


class Summary:
    def __init__(self, sentences: Callable[[str], list[str]]) -> None:
        self._sentences = sentences
        self.source = ""  # the record that the text quotes
        self._title = ""
        self._recap: Event | None = None
        self._reply: Event | None = None
        self._reports: list[tuple[Event, int]] = []  # each turn's closing reply, and its edits
        self._edits = 0

    def see(self, event: Event) -> None:
        if event.kind == "title":
            self._title = event.text
        elif event.kind == "recap":
            self._recap = event
        elif event.kind == "edit":
            self._edits, self._recap, self._reply = self._edits + 1, None, None
        elif event.kind == "reply" and not event.subagent:
            self._reply = event
        elif event.kind == "prompt":
            self._close_turn()

    def _close_turn(self) -> None:
        if self._reply and len(self._reply.text) < 50_000:
            self._reports = [*self._reports[-_REPORTS:], (self._reply, self._edits)]
        self._reply, self._edits = None, 0

    def text(self, commits: list[str]) -> str:
        """Nothing, if the session said nothing that can stand as its summary."""
        self._close_turn()
        title = " ".join(self._sentences(self._title)).rstrip(".")
        if self._recap and (body := self._sentences(self._recap.text)[:2]):
            self.source = self._recap.id
        else:
            body = self._report(titled=bool(title or commits))
        body = [sentence for sentence in body if not (commits and _UNCOMMITTED.search(sentence))]
        if not title and commits and len(" ".join(body)) < 60:
            title = "Committed: " + "; ".join(commits[-3:]).rstrip(".")
        return shorten(one_line(" ".join([f"{title}." if title else "", *body])), 500)

    def _report(self, *, titled: bool) -> list[str]:
        """The opening of the report on the most work; a late and a full one for choice."""
        best, best_score = [], 0.0
        for number, (reply, edits) in enumerate(self._reports):
            kept: list[str] = []
            for sentence in self._sentences(reply.text)[:8]:
                sentence = _FILLER.sub("", sentence)
                whole = sentence.endswith((".", "!", "。")) and len(sentence) > 15
                alone = bool(kept) or not _LEANS_BACK.match(sentence)
                fits = len(kept) < 2 and len(" ".join([*kept, sentence])) < 380
                if whole and alone and fits and not _CHATTER.match(sentence):
                    plain = sentence.split()[0].isalpha()
                    kept.append(sentence[0].upper() + sentence[1:] if plain else sentence)
            text = " ".join(kept)
            worked = bool(_WORK.search(text))
            score = min(len(text), 150) / 150 + 2 * worked + min(edits, 5) / 3
            score += number / len(self._reports) / 2
            if text and (worked or edits or not titled) and score > best_score:
                best, best_score, self.source = kept, score, reply.id
        return best
