"""Merging an archive's brief into ours: its lines, its history, and how far its writer has read."""

from passdown.base import files
from passdown.base.entry import mint
from passdown.base.project import Project
from passdown.base.text import gist
from passdown.brief import batches, news, page, store
from passdown.brief.line import KIND, Line
from passdown.brief.store import Store
from passdown.moving.side import Side, line_version
from passdown.moving.versions import Later, Versions
from passdown.records import places


def merge(ours: Side, theirs: Side, known: Versions) -> int:
    """Returns how many lines are new or have changed. `brief --undo` takes them back."""
    project = ours.project
    with store.locked(project) as brief, store.locked(theirs.project) as other:
        before, had = _state(brief), brief.page.lines()
        if "brief.md" in theirs.paths and "brief.md" not in ours.paths and not brief.rejected:
            brief.page = other.page  # with its order and layout
        elif "brief.md" in theirs.paths:
            changed = files.modified(page.path(theirs.project)), files.modified(page.path(project))
            _merge_lines(brief, other, known, is_newer=changed[0] > changed[1])
        new = {name: text for name, text in other.rejected.items() if not brief.page.get(name)}
        brief.rejected = new | brief.rejected
        for name, sources in other.old_sources.items():
            brief.old_sources[name] = sorted({*brief.old_sources.get(name, ()), *sources})
        both = {_key(update): update for update in (*other.history, *brief.history)}
        if len(both) > len(set(map(_key, brief.history))):
            brief.history = sorted(both.values(), key=lambda update: update.time)
        _merge_progress(project, brief, other)
        if _state(brief) != before:
            brief.save("user")
            if not batches.unread_records(project, brief.progress):
                news.add(project, {})
        return sum(line not in had for line in brief.page.lines())


def _state(brief: Store) -> str:
    return repr([str(brief.page), brief.progress, brief.history, sorted(brief.rejected.items())])


def _key(update: store.Update) -> str:
    return repr([update.time, update.cause, update.changes])


def _merge_lines(brief: Store, other: Store, known: Versions, *, is_newer: bool) -> None:
    def later(ours: Line | None, theirs: Line | None) -> Later:
        versions = line_version(ours), line_version(theirs)
        return known.later(*versions, theirs_is_newer=is_newer)

    for line in (line for line in brief.page.lines() if not other.page.get(line.id)):
        if later(line, None) is Later.THEIRS:
            brief.put(line.id, None)
    for line in other.page.lines():
        alike = (each for each in brief.page.lines() if gist(each.text) == gist(line.text))
        ours = brief.page.get(line.id) or next(alike, None)
        found = later(ours, line)
        if found is Later.OURS or line.id in brief.rejected:
            continue
        if not ours or (found is Later.THEIRS and ours.id == line.id):
            brief.put(line.id, line)
        elif gist(ours.text) == gist(line.text) or ours.own != line.own:
            brief.put(ours.id, _joined(ours, line))
        else:  # each side has reworded it
            brief.put(name := mint(KIND, line.id, gist(line.text)), line.replace(id=name))


def _joined(ours: Line, theirs: Line) -> Line:
    """With the sources of both, and in the user's words if one is."""
    sources = ours.sources + [source for source in theirs.sources if source not in ours.sources]
    return (theirs if theirs.own and not ours.own else ours).replace(
        id=ours.id,
        sources=sources,
        sessions=max(ours.sessions, theirs.sessions, len({session for _, session in sources})),
        date=max(ours.date, theirs.date),
        pinned=ours.pinned or theirs.pinned,
    )


def _merge_progress(project: Project, brief: Store, other: Store) -> None:
    """What their writer has read is not paid for again. A signature begins with the file's size."""
    progress, signatures = brief.progress, places.scan(project)
    for name, theirs in other.progress.records.items():
        if signature := signatures.get(name):
            read = progress.records.setdefault(name, {})
            read["last"] = list(dict.fromkeys([*read.get("last", ()), *theirs.get("last", ())]))
            if theirs.get("signature", "").partition(":")[0] == signature.partition(":")[0]:
                read["signature"] = signature
    progress.entries = list(dict.fromkeys(progress.entries + other.progress.entries))
    progress.failures |= {
        error: first
        for error, first in other.progress.failures.items()
        if error not in progress.failures
    }
