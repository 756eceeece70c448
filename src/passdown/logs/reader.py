"""Reading any markdown file as a log. Nothing here writes, and no content makes it raise."""

import io
import os
import re
from datetime import datetime

from passdown.base import files, front_matter
from passdown.base.text import clean
from passdown.base.textfile import TextFile
from passdown.logs import dates, note_ids, own
from passdown.logs.foreign import note
from passdown.logs.line import has_id
from passdown.logs.outline import Log as Log
from passdown.logs.outline import is_bare_heading, outline

FORMAT = 1
MAX_BYTES = 20_000_000
_CONFLICT = re.compile(r"(?:<{7}|>{7}|\|{7})(?: |$)")
_CITED = re.compile(r"`((?:\w[\w.-]*/)+[\w.-]+\.[A-Za-z]\w{0,5}|[\w./-]+\.\w+(?=::))(::[\w.]+)?`")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, this counts them as editors do."""
    return io.StringIO(text, newline="").readlines()


def read(path: str) -> Log:
    try:
        info = os.stat(path)
        if info.st_size > MAX_BYTES:
            return Log(problem=f"it is over {MAX_BYTES // 10**6} MB and was skipped. Split it")
        file = TextFile(path)
        log = parse(file.text, path, datetime.fromtimestamp(info.st_mtime))
        log.encoding = file.encoding
        return log
    except OSError as error:
        return Log(problem=f"it cannot be read ({error.strerror}). Check its permissions")


def read_as_first_release(path: str) -> Log:
    """Version 0.1.0 took a file that is not Unicode for Windows-1252, or for damaged UTF-8."""
    with files.open_bytes(path) as file:
        data = file.read()
    encoding = "cp1252" if data.decode("utf-8", "ignore").isascii() else "utf-8"
    return parse(data.decode(encoding, "surrogateescape"), path)


def parse(text: str, path: str = "", modified: datetime | None = None) -> Log:
    lines = [clean(line.rstrip("\r\n")).replace("\n", " ") for line in split_lines(text)]
    log = Log()
    if marks := [n for n, line in enumerate(lines) if _CONFLICT.match(line)]:
        log.problem = f"line {marks[0] + 1} is a merge conflict marker. Resolve the conflict"
        lines = ["" if _CONFLICT.match(line) or line == "=======" else line for line in lines]
    _take_front_matter(lines, log)
    log.lines = _without_comments(lines)
    log.outline, name = outline(log.lines), os.path.basename(path)
    log.entries = list(own.entries(log.outline)) if _is_ours(log, name) else note.read(log, name)
    _complete(log, name, modified or datetime.now())
    return log


def _is_ours(log: Log, name: str) -> bool:
    """A log that was typed or pasted has no front matter, but still our name, ids or title."""
    declared = log.meta.get("format", "").isdecimal() or {"session", "started"} <= log.meta.keys()
    if declared or re.match(r"\d{4}-\d\d-\d\d\.\d{6}\b", name):
        return True
    tops = log.outline.children
    if tops and all(is_bare_heading(s.title) for s in tops) and any(map(has_id, log.lines)):
        return True
    first = tops[0].title if tops else ""
    titled = is_bare_heading(first) and "session log" in first.lower()
    sections = (section for top in tops for section in top.children)
    return titled and (not name or all(own.section_kind(section.title) for section in sections))


def _take_front_matter(lines: list[str], log: Log) -> None:
    """Move the front matter into `log.meta`, leaving blank lines in its place."""
    first = next((n for n, line in enumerate(lines[:400]) if line.rstrip() == "---"), len(lines))
    if not re.match(r"[\w-]+ ?:", "".join(lines[first + 1 : first + 4]).lstrip()):
        return
    if any(lines[:first]) and (first > 6 or not re.match("(?i)format ?:", lines[first + 1])):
        return
    try:
        log.header = front_matter.split("\n".join(lines[first:400]))[0]
    except ValueError:
        log.problem = f"the front matter on line {first + 1} is never closed. End it with ---"
        return
    last = first + 2 + log.header.count("\n")
    meta, error_line = front_matter.load(log.header)
    if error_line is not None:
        place = first + 2 + error_line
        log.problem = f"the front matter is not valid YAML near line {place}. Correct it"
    log.meta = {key: clean(value) for key, value in meta.items()}
    if (version := log.meta.get("format", "")).isdecimal() and int(version[:9]) > FORMAT:
        log.problem = f"it has format {version}, which is newer than this passdown. Upgrade"
    log.meta_lines = range(first + 1, last)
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


def _start(log: Log, name: str) -> datetime | None:
    """A file's own date, which is never that of one entry among several."""
    titles = [s for s in log.outline.children[:1] if s.level == 1 or len(log.outline.children) == 1]
    top = [log.outline, *titles]
    lines = (line for s in top for block in s.blocks[:6] for line in block.text.split("\n"))
    labelled = [line for line in lines if re.match(r"(?i)\W*date\b", line)]
    stated = map(dates.find, (log.meta.get("started", ""), log.meta.get("date", ""), name))
    labelled.append(log.meta.get("created", ""))
    found = (*stated, dates.stamp(top[-1].title), *map(dates.find, labelled))
    return next(filter(None, found), None)


def _complete(log: Log, name: str, modified: datetime) -> None:
    """Give each entry what it has from its file: date, session, author and, if need be, an id."""
    meta, start = log.meta, _start(log, name) or modified
    day, started = start.date().isoformat(), dates.sortable(start)
    for entry in log.entries:
        if entry.date and entry.date != day and "started" not in meta:
            entry.started = entry.noted or dates.sortable(datetime.fromisoformat(entry.date))
        else:
            entry.date, entry.started = day, entry.noted or started
        entry.session, entry.author = meta.get("session") or None, meta.get("author", "")
        entry.branch = entry.branch or meta.get("branch", "")
    note_ids.assign(log, name)
    for entry in log.unmarked:
        cited = _CITED.findall(f"{entry.text} {entry.detail}")
        entry.files = list(dict.fromkeys(path + symbol for path, symbol in cited))
