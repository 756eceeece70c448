"""The parts of a message that are its author's own words."""

import re
from collections.abc import Iterator

from passdown.base.text import gist
from passdown.extract.recent import Recent
from passdown.logs import line as grammar

BULLET = re.compile(r"\s*(?:[-*+•] +|\d+[.)] +)?")
_FENCE = re.compile(r"\s*(?:[-*+] +)?(```+|~~~+)(?!.*`)")
_FRAME = re.compile(r"<(passdown[\w-]*|system-reminder)>.*?(?:</\1>|\Z)", re.DOTALL)
_CITED_ID = re.compile(rf"<!--\s*{grammar.ID}|{grammar.ID}(?:,| \w+) \d{{4}}-\d\d-\d\d")
_SENTENCE = re.compile(
    r"(?:`[^`\n]*`|e\.g\.|i\.e\.|vs\.|etc\.\)|.)+?(?:[.!?][*\"')]*(?=\s|$)|[。！？]|$)"
)
_ECHO_CHARACTERS = 2_000_000


def own_lines(text: str) -> Iterator[str]:
    """Each line, blank where it is code, a quotation or a copy of a stored entry."""
    fence = ""
    for line in _FRAME.sub("", text).split("\n"):
        if mark := _FENCE.match(line):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
        quoted = mark or fence or line.lstrip().startswith(">") or _CITED_ID.search(line)
        yield "" if quoted else line


def lines_within(text: str, start: int, end: int) -> Iterator[tuple[str, bool]]:
    """The lines of a part of a message, and whether each is code. A longer block gives no text."""
    done = 0
    for block in re.finditer(r"(?ms)^[ \t]*(```+|~~~+)[^`\n]*\n(.*?)(?:^[ \t]*\1|\Z)|\Z", text):
        part = text[max(done, start) : min(block.start(), end)]
        yield from ((line.strip(), False) for line in own_lines(part) if line.strip())
        if block[0] and start <= block.start() < end:
            code = block[2].strip()
            yield (code if len(code) < 160 and not {"\n", "`"} & set(code) else ""), True
        done = block.end()


def sentences(text: str) -> list[str]:
    """A message's running prose, without headings, tables and stated lines."""
    found = []
    for line in own_lines(text):
        line = BULLET.sub("", line, count=1).strip()
        if not line.startswith(("#", "|")) and not grammar.labelled(line) and len(line) < 4000:
            plain = re.sub(r"\[([^\[\]]+)\]\([^()]+\)", r"\1", line.replace("**", ""))
            found += [sentence.strip() for sentence in _SENTENCE.findall(plain)]
    return [sentence for sentence in found if re.search(r"\w", sentence)]


def without_questions(text: str) -> str:
    def kept(sentence: re.Match[str]) -> str:
        return "" if sentence[0].rstrip("*\"') ").endswith(("?", "？")) else sentence[0]

    return "\n".join(_SENTENCE.sub(kept, x) if len(x) < 4000 else x for x in text.split("\n"))


def without_tables(text: str) -> str:
    """Each row becomes a clause, which can be read when the lines are joined."""

    def clause(row: re.Match[str]) -> str:
        first, *rest = (cell.strip() for cell in re.split(r"(?<!\\)\|", row[1]))
        return f"{first}: {', '.join(rest)};" if rest else row[0]

    return re.sub(r"(?m)^\|(.+)\| *$", clause, re.sub(r"(?m)^\|.+\n\|[-:| ]+$", "", text))


class Echoes:
    """What the session was told by hooks and instruction files, which is not news if repeated."""

    def __init__(self) -> None:
        self._heard: Recent[str] = Recent(_ECHO_CHARACTERS)
        self._gists = " "

    def hear(self, text: str) -> None:
        self._heard.add(text[:200_000], min(len(text), 200_000))

    def _told(self) -> str:
        """Most sessions never ask, so what was heard is prepared only now."""
        if new := " ".join(map(gist, dict.fromkeys(self._heard.take()))):
            self._gists = f"{self._gists[-_ECHO_CHARACTERS:]}{new} "
        return self._gists

    def holds(self, text: str) -> bool:
        return f" {gist(text)} " in self._told()

    def resembles(self, text: str) -> bool:
        """Whether a fair part of the text is copied, in runs of four words."""
        words = gist(text).split()
        runs = [" ".join(words[n : n + 4]) for n in range(0, max(1, len(words) - 3), 2)]
        return 3 * sum(f" {run} " in self._told() for run in runs) >= len(runs)


def without_memory(text: str) -> str:
    """A message without the stored entries that it quotes."""
    return "\n".join(
        line for line in _FRAME.sub("", text).split("\n") if not _CITED_ID.search(line)
    )
