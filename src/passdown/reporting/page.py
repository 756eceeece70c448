"""The report: one HTML file. It may be shared, so what is private stays out unless asked for."""

import base64
import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any

from passdown import journal
from passdown.base import config, render, templates
from passdown.base.entry import KINDS, Entry, stable_hash
from passdown.base.project import Project, file_key
from passdown.base.text import clean, shorten
from passdown.brief import pushed
from passdown.brief.line import SECTIONS, Line
from passdown.index.rows import Filter
from passdown.index.store import Index
from passdown.logs.line import only_links
from passdown.redaction.redact import Redactor
from passdown.reporting import figures, markdown
from passdown.walls.store import TAG as WALL
from passdown.walls.store import Walls

_INCLUDE = re.compile(r"^// include (report/\w+\.js)$", re.MULTILINE)
_QUOTED = 400  # characters of a source of the brief
_Lines = Sequence[tuple[Line, list[Entry]]]  # each with its sources


def html(index: Index, project: Project, brief: _Lines | None = None) -> str:
    # The commands have a style sheet of their own, since a user's `report.css` may know none.
    style = templates.read("report/commands.css") + templates.read("report.css")
    script = _script("report.js", set())
    return templates.render(
        "report.html",
        title=clean(os.path.basename(project.root)),
        today=date.today().isoformat(),
        data=data(index, project),
        brief=None if brief is None else _brief(brief, project),
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def _brief(lines: _Lines, project: Project) -> list[dict[str, Any]]:
    """Each line as an entry, with its section's title and its sources."""
    redact = Redactor(config.load(project).redact)

    def quote(source: Entry) -> dict[str, str]:
        text = shorten(redact(" ".join(filter(None, [source.text, source.detail]))), _QUOTED)
        by = source.speaker or source.kind
        return {"id": source.id, "date": source.date, "by": by, "text": text}

    return [
        _entry(pushed.entry(project, line), {}, redact)
        | {"section": SECTIONS[line.section], "sessions": line.sessions}
        | {"sources": list(map(quote, sources))}
        for line, sources in lines
    ]


def _script(name: str, included: set[str]) -> str:
    """Each file names the parts that it needs, so any of them may be a user's older copy."""
    if name in included:
        return ""
    included.add(name)
    return _INCLUDE.sub(lambda line: _script(line[1], included), templates.read(name))


def _hash(source: str) -> str:
    digest = hashlib.sha256(source.encode("utf-8", "replace")).digest()
    return f"sha256-{base64.b64encode(digest).decode()}"


def data(index: Index, project: Project) -> dict[str, Any]:
    """Sessions, newest first, with their entries; and the ids of each chain of decisions."""
    redact = Redactor(config.load(project).redact)
    entries = index.entries.select(Filter(everything=True, personal=False))
    for entry in entries:
        if only_links(entry):
            entry.text = ""  # it only carries the link, which the page spells out
        entry.links = [
            (link, target.id)
            for link, name in entry.links
            if (target := index.entries.target(name))
            and not target.personal
            and target.id != entry.id
        ]
    counts = _counts(figures.gather(index, project))
    outcomes = figures.outcomes(index)
    came_up, ids = _came_up(project), {entry.id for entry in entries}
    sessions = []
    for group in _sessions(entries):
        first = group[0]
        outcome, evidence = outcomes.get(first.session or "", ("", ""))
        about = {"branch": first.branch, "author": first.author, "evidence": evidence}
        sessions.append(
            {key: redact(value) for key, value in about.items()}
            | {"id": f"{stable_hash(*_session_key(first)):016x}"[-10:]}
            | {"date": first.date, "path": first.path, "outcome": outcome}
            | {"cameUp": sorted(came_up[_short_key(first.session or "")] & ids)}
            | {"entries": [_entry(entry, counts[entry.id], redact) for entry in group]}
        )
    return {"sessions": sessions, "chains": _chains(entries)}


def _counts(tables: dict[str, figures.Rows]) -> dict[str, dict[str, Any]]:
    """By entry id. Only numbers and dates: a wall's stored text is private until it is logged."""
    counts: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in tables["hit_again"]:
        counts[row["id"]]["hits"] = row["hits"]
    for row in tables["walls_met_again"]:
        counts[row["id"]]["met"] = {key: row[key] for key in ("sessions", "last", "since_warning")}
    return counts


def _came_up(project: Project) -> dict[str, set[str]]:
    """By a session's short key, the ids of the walls that it met and the gotchas that it hit."""
    found, known = defaultdict(set), Walls(project)
    keys = dict(enumerate(known.sessions))
    for wall in known.walls:
        for number in keys.keys() & wall.met:
            found[keys[number]].add(wall.entry)
    for event in journal.events(project):
        session, ids = event.get("session"), event.get("ids")
        if event.get("trigger") == "failure" and session and isinstance(ids, list):
            found[_short_key(str(session))].update(map(str, ids))
    return found


def _short_key(session: str) -> str:
    return file_key(session)[:8]


def _session_key(entry: Entry) -> tuple[str, ...]:
    """What belongs to no session is grouped by its file and day."""
    return (entry.session,) if entry.session else (entry.path, entry.date)


def _sessions(entries: list[Entry]) -> list[list[Entry]]:
    groups: dict[object, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.text or entry.detail or entry.links:
            groups[_session_key(entry)].append(entry)
    return [
        sorted(group, key=lambda e: (KINDS.index(e.kind), len(e.path), e.path, e.line))
        for group in groups.values()
    ]


def _entry(entry: Entry, counts: dict[str, Any], redact: Redactor) -> dict[str, Any]:
    text, detail = redact(entry.text), entry.detail and redact(entry.detail)
    values = {
        "id": entry.id,
        "kind": entry.kind,
        "status": entry.status,
        "text": text,
        "detail": detail,
        "textTree": markdown.tree(text),
        "detailTree": markdown.tree(detail),
        "tags": [redact(name) for name in (*entry.tags, *entry.files)],
        "flags": [redact(flag) for flag in render.flags(entry)] + ["pinned"] * entry.pinned,
        "links": entry.links,
        "wall": entry.origin == WALL,
        **counts,
    }
    return {key: value for key, value in values.items() if value}


def _chains(entries: list[Entry]) -> list[list[str]]:
    """Decisions with all that links connect to them, newest first. Links may fork or loop."""
    by_id = {entry.id: entry for entry in entries}
    order = {name: place for place, name in enumerate(by_id)}
    neighbours = defaultdict(set)
    for entry in entries:
        for _, target in entry.links:
            neighbours[entry.id].add(target)
            neighbours[target].add(entry.id)
    chains = []
    for start in by_id:
        chain, pending = set(), [start] if start in neighbours else []
        while pending:
            chain.add(name := pending.pop())
            pending += neighbours.pop(name, ())
        if any(by_id[name].kind == "decision" for name in chain):
            chains.append(sorted(chain, key=order.__getitem__))
    return chains
