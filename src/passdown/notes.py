"""Entries that belong to no session: what `note`, `resolve` and `retire` add."""

import os
import re
from collections.abc import Sequence
from datetime import UTC, datetime

from passdown import config, files, folders, git, ledger
from passdown.errors import PassdownError
from passdown.index import query, sync
from passdown.logs import line as grammar
from passdown.logs.document import Document, storable
from passdown.model import KINDS, Entry, mint
from passdown.project import Project
from passdown.redact import Redactor

MAX_CHARACTERS = 100_000


def note(
    project: Project,
    kind: str,
    text: str,
    *,
    detail: str = "",
    tags: Sequence[str] = (),
    cited: Sequence[str] = (),
    replaces: str | None = None,
    pin: bool = False,
    personal: bool = False,
) -> Entry:
    if kind not in KINDS:
        raise PassdownError(f"{kind!r} is not a kind of entry. Use one of: {', '.join(KINDS)}.")
    entry = Entry(
        kind=kind, text=text, detail=detail, tags=list(tags), pinned=pin, personal=personal
    )
    entry.files = [project.cited(name) for name in cited]
    if replaces:
        entry.links = [("replaces", find_entry(project, replaces).id)]
    return _add(project, entry)


def link(project: Project, kind: str, target_id: str, detail: str = "") -> Entry:
    """Resolve or retire an entry by adding one that says so. The old log is not touched."""
    target = find_entry(project, target_id)
    if kind == "resolves" and target.kind not in ("question", "next"):
        raise PassdownError(
            f"{target.id} is a {target.kind}, and only questions and next steps are resolved. "
            f"Use `passdown retire {target.id}`."
        )
    text = grammar.link_text(kind, target.id)
    return _add(
        project,
        Entry(text=text, detail=detail, links=[(kind, target.id)], personal=target.personal),
    )


def path_of(project: Project, entry: Entry) -> str:
    """The file that holds an indexed entry."""
    sql = "SELECT file FROM logs JOIN entries ON log = logs.number WHERE id = ? AND path = ?"
    return str(sync.read(project, lambda db: db.execute(sql, (entry.id, entry.path)).fetchone()[0]))


def find_entry(project: Project, prefix: str) -> Entry:
    return sync.read(project, lambda db: query.by_id(db, prefix))


def _add(project: Project, entry: Entry) -> Entry:
    if len(entry.text) + len(entry.detail) > MAX_CHARACTERS:
        raise PassdownError(
            f"The note is over {MAX_CHARACTERS:,} characters. Save it as a file under memory/."
        )
    redact = Redactor(config.load(project).redact)
    entry = storable(entry, redact)
    bases = {} if entry.personal else {project.checkout: "", project.root: ""}
    for base, short in (bases | {os.path.expanduser("~"): f"~{os.sep}"}).items():
        place = rf"(?<![\w.]){re.escape(base + os.sep)}(?=\S)"
        entry.text, entry.detail = (
            short.join(re.split(place, t)) for t in (entry.text, entry.detail)
        )
    if not entry.text:
        raise PassdownError("The note is empty, or all of it is private. Give it some text.")
    entry.id = mint(entry.kind, os.urandom(16).hex())
    entry.branch = "" if entry.personal else project.branch()
    with ledger.opened(project), files.lock(folders.state("notes.lock")):
        entry.noted = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f")[:-3]
        document = _todays_file(project, redact, entry.personal)
        document.add([entry])
        document.save()
    return find_entry(project, entry.id)


def _todays_file(project: Project, redact: Redactor, personal: bool) -> Document:
    """Today's file of this clone while git does not track it, so that no merge ever conflicts."""
    folder = config.personal_dir() if personal else config.log_dir(project)
    now = datetime.now().astimezone()
    memo = project.state("notes.json")
    files.sweep(folder)
    path = files.load_state(memo).get(folder, "")
    today = os.path.basename(path).startswith(now.strftime("%Y-%m-%d"))
    if today and os.path.isfile(path) and (personal or not git.tracked(project, path)):
        document = Document(path, redact)
        if not document.log.problem:
            return document
    path = os.path.join(folder, f"{now:%Y-%m-%d.%H%M%S}-{os.urandom(4).hex()}.md")
    files.save_state(memo, files.load_state(memo) | {folder: path})
    if personal:
        files.touch(path)
    document = Document(path, redact)
    document.begin(now, {"author": git.author(project)}, title="Notes")
    return document
