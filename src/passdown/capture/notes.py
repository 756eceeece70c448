"""Entries that belong to no session: what `note`, `resolve` and `retire` add."""

import os
from datetime import UTC, datetime
from pathlib import Path

from passdown.base import config, files, folders, git
from passdown.base.entry import KINDS, RULE, Entry, mint
from passdown.base.errors import PassdownError, is_refusal
from passdown.base.project import Project
from passdown.capture.ledger import open_ledger
from passdown.index import sync
from passdown.logs import line as grammar
from passdown.logs.document import Document, storable
from passdown.redaction.redact import Redactor
from passdown.redaction.scrub import Scrubber

MAX_CHARACTERS = 100_000


def note(project: Project, entry: Entry, replaces: str | None = None) -> Entry:
    if entry.kind not in KINDS:
        raise PassdownError(
            f"{entry.kind!r} is not a kind of entry. Use one of: {', '.join([RULE, *KINDS])}."
        )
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
        Entry(
            text=text,
            detail=detail,
            links=[(kind, target.id)],
            personal=target.personal and not target.session,
        ),
    )


def path_of(project: Project, entry: Entry) -> str:
    """The file that holds an indexed entry."""
    return sync.read(project, lambda index: index.logs.file_of(entry))[0]


def find_entry(project: Project, prefix: str) -> Entry:
    return sync.read(project, lambda index: index.entries.by_id(prefix))


def _add(project: Project, entry: Entry) -> Entry:
    if len(entry.text) + len(entry.detail) > MAX_CHARACTERS:
        raise PassdownError(
            f"The note is over {MAX_CHARACTERS:,} characters. Save it as a file under memory/."
        )
    redact = Redactor(config.load(project).redact)
    entry = storable(entry, redact)
    scrub = Scrubber(None if entry.personal else project, "", redact)
    entry.text, entry.detail = scrub.paths(entry.text), scrub.paths(entry.detail)
    if not entry.text:
        raise PassdownError("The note is empty, or all of it is private. Give it some text.")
    entry.id = mint(entry.kind, os.urandom(16).hex())
    entry.branch = "" if entry.personal else project.branch()
    try:
        with open_ledger(project), files.lock(folders.state("notes.lock")):
            _save(entry, _todays_file(project, redact, entry.personal))
    except OSError as error:
        if entry.personal or not is_refusal(error):
            raise
        # A sandbox lets us write only in the project. A file of the note's own needs no lock.
        _save(entry, _new_file(project, redact, config.log_dir(project)))
    return find_entry(project, entry.id)


def _save(entry: Entry, document: Document) -> None:
    entry.noted = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f")[:-3]
    document.add([entry])
    document.save()


def _todays_file(project: Project, redact: Redactor, personal: bool) -> Document:
    """Today's file of this clone while git does not track it, so that no merge ever conflicts."""
    folder = config.personal_dir() if personal else config.log_dir(project)
    now = datetime.now().astimezone()
    memo = project.state("notes.json")
    files.sweep(folder)
    path = files.load_state(memo).get(folder, "")
    today = Path(path).name.startswith(now.strftime("%Y-%m-%d"))
    if today and Path(path).is_file() and (personal or not git.tracked(project, path)):
        document = Document(path, redact)
        if not document.log.problem:
            return document
    document = _new_file(project, redact, folder)
    files.save_state(memo, files.load_state(memo) | {folder: document.path})
    return document


def _new_file(project: Project, redact: Redactor, folder: str) -> Document:
    now = datetime.now().astimezone()
    path = str(Path(folder, f"{now:%Y-%m-%d.%H%M%S}-{os.urandom(4).hex()}.md"))
    if folder == config.personal_dir():
        files.touch(path)
    document = Document(path, redact)
    document.begin(now, {"author": git.author(project)}, title="Notes")
    return document
