"""Reading any markdown file as a log. Nothing here writes, and no content makes it raise."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from passdown.base import front_matter
from passdown.base.entry import Entry, mint
from passdown.base.text import clean
from passdown.base.textfile import TextFile
from passdown.logs import dates
from passdown.logs.foreign import items
from passdown.logs.foreign.headings import kind_of
from passdown.logs.outline import Section, outline

FORMAT = 1
MAX_BYTES = 20_000_000
_FACT_CHARACTERS = 2500
_CONFLICT = re.compile(r"(?:<{7}|>{7}|\|{7})(?: |$)")
_CITED = re.compile(r"`((?:\w[\w.-]*/)+[\w.-]+\.[A-Za-z]\w{0,5}|[\w./-]+\.\w+(?=::))(::[\w.]+)?`")


@dataclass
class Log:
    meta: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    problem: str = ""  # why it must not be rewritten, with the remedy
    outline: Section = field(default_factory=Section)
    header: str = ""  # the front matter as it is written
    meta_lines: range = range(0)  # between the front matter's fences, counted from 0


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, this counts them as editors do."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def read(path: str) -> Log:
    try:
        info = os.stat(path)
        if info.st_size > MAX_BYTES:
            return Log(problem=f"it is over {MAX_BYTES // 10**6} MB and was skipped. Split it")
        return parse(TextFile(path).text, path, datetime.fromtimestamp(info.st_mtime))
    except OSError as error:
        return Log(problem=f"it cannot be read ({error.strerror}). Check its permissions")


def parse(text: str, path: str = "", modified: datetime | None = None) -> Log:
    lines = [clean(line.rstrip("\r\n")).replace("\n", " ") for line in split_lines(text)]
    log = Log()
    if marks := [n for n, line in enumerate(lines) if _CONFLICT.match(line)]:
        log.problem = f"line {marks[0] + 1} is a merge conflict marker. Resolve the conflict"
        lines = ["" if _CONFLICT.match(line) or line == "=======" else line for line in lines]
    _take_front_matter(lines, log)
    log.outline = outline(_without_comments(lines))
    folder, name = os.path.split(path)
    log.entries = list(items.entries(log.outline, _file_kind(name, folder, log)))
    if "format" not in log.meta:
        _describe(log, lines)
    _complete(log, name, lines, modified or datetime.now())
    return log


def _take_front_matter(lines: list[str], log: Log) -> None:
    """Move the front matter into `log.meta`, leaving blank lines in its place."""
    fences = [n for n, line in enumerate(lines[:400]) if line.rstrip() == "---"][:2]
    if not fences or not re.match(r"[\w-]+ ?:", "".join(lines[fences[0] + 1 :][:3]).lstrip()):
        return
    first = fences[0]
    if any(lines[:first]) and (first > 6 or not re.match("(?i)format ?:", lines[first + 1])):
        return
    if len(fences) < 2:
        log.problem = f"the front matter on line {first + 1} is never closed. End it with ---"
        return
    last = fences[1]
    meta, error_line = front_matter.load("\n".join(lines[first + 1 : last]))
    if error_line is not None:
        place = first + 2 + error_line
        log.problem = f"the front matter is not valid YAML near line {place}. Correct it"
    log.meta = {key: clean(value) for key, value in meta.items()}
    if (version := log.meta.get("format", "")).isdecimal() and int(version[:9]) > FORMAT:
        log.problem = f"it has format {version}, which is newer than this passdown. Upgrade"
    log.header, log.meta_lines = "\n".join(lines[first + 1 : last]), range(first + 1, last)
    lines[first : last + 1] = [""] * (last + 1 - first)


def _without_comments(lines: list[str]) -> list[str]:
    """Blank the comments that open a line: they are a template's instructions, not notes."""
    start, end = None, ""
    for n, line in enumerate(lines):
        if start is None and line.startswith("<!--"):
            block = re.match(r"<!-- passdown:\w+:start -->", line)  # copies of other entries
            start, end = n, ":end -->" if block else "-->"
        if start is not None and end in line:
            lines[start : n + 1] = [""] * (n - start) + [line.partition(end)[2]]
            start = None
    return lines


def _file_kind(name: str, folder: str, log: Log) -> str:
    names = (name.rpartition(".")[0], log.meta.get("name", ""), log.meta.get("title", ""))
    kinds = map(kind_of, (*names, os.path.basename(folder)))
    return next((kind for kind in kinds if kind not in ("", "summary", "context")), "")


def _describe(log: Log, lines: list[str]) -> None:
    """Use a foreign file's front matter. With a description and no items, it is one fact."""
    about, span = log.meta.get("description", ""), log.meta_lines
    body = "\n".join(lines).strip()
    if about and len(body) < _FACT_CHARACTERS and all(e.kind == "context" for e in log.entries):
        kind = "process" if re.search(r"type:\W*feedback", log.header) else "context"
        log.entries = [
            Entry(kind=kind, text=about, detail=body, line=span.start, last_line=len(lines))
        ]
    elif about or (span and not log.entries):
        text = about or " ".join(log.header.split())
        log.entries.insert(0, Entry(text=text, line=span.start, last_line=span.stop + 1))
    for entry in log.entries[:1]:
        entry.topic += f" {log.header}"


def _complete(log: Log, name: str, lines: list[str], modified: datetime) -> None:
    """Give each entry what it has from its file: date, session, author and, if need be, an id."""
    meta = log.meta
    head = [
        line
        for line in lines[: log.meta_lines.stop + 12]
        if re.match(r"(?i)# |\W*(date|session log)", line)
    ]
    spellings = (meta.get("started", ""), meta.get("date", ""), name, *head)
    start = next(filter(None, map(dates.find, spellings)), modified)
    # One file may hold several sessions, each under a dated heading.
    top = [*log.outline.children, *(s for top in log.outline.children for s in top.children)]
    dated = [(s, day) for s in top if "started" not in meta and (day := dates.find(s.title))]
    seen: Counter[tuple[str, str, str]] = Counter()
    for entry in log.entries:
        around = (day for s, day in reversed(dated) if s.line <= entry.line <= s.last_line)
        moment = next(around, start)
        moment = start if moment.date() == start.date() else moment
        entry.date, entry.started = moment.date().isoformat(), entry.noted or dates.sortable(moment)
        entry.session, entry.author = meta.get("session") or None, meta.get("author", "")
        entry.branch = entry.branch or meta.get("branch", "")
        if not entry.id:
            seen[said := (entry.kind, entry.text, entry.detail)] += 1
            entry.id = mint(*said, name, str(seen[said]))
            cited = _CITED.findall(f"{entry.text} {entry.detail}")
            entry.files = list(dict.fromkeys(path + symbol for path, symbol in cited))
