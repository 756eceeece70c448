"""Whether a log may quote the user, and the private log that may."""

from datetime import datetime
from pathlib import Path

from passdown.agents.session import Session
from passdown.base import config, files, git
from passdown.base.entry import Entry, fingerprint, stable_hash
from passdown.base.project import Project, file_key
from passdown.capture.ledger import Ledger
from passdown.logs.document import Document
from passdown.logs.session import untouched
from passdown.redaction.scrub import Scrubber

TITLE = "In the user's words"  # of a session's private log


def may_quote(project: Project) -> bool:
    chosen = config.load(project).quote_prompts
    return not git.sees(project, config.log_dir(project)) if chosen is None else chosen


def private_log(project: Project, session: str) -> Path:
    return Path(config.unshared_dir(project), f"{file_key(session)}.md")


def keep_apart(
    project: Project,
    ledger: Ledger,
    session: Session,
    started: datetime,
    scrub: Scrubber,
    quotes: list[Entry],
) -> list[Entry]:
    """Put quotes in the session's private log. Returns the new ones; deleted ones stay out."""
    path = private_log(project, session.id)
    if not (quotes or path.exists()):
        return []
    owner, document = f"{session.id} apart", Document(str(path), scrub.redact)
    known = {
        *ledger.written(owner),
        *ledger.written(session.id),
        *(e.id for e in document.log.entries),
    }
    forgotten = ledger.forgotten()
    new = [
        r
        for r in quotes
        if r.id not in known and forgotten.isdisjoint([fingerprint(r), stable_hash(r.source)])
    ]
    dead = [e for e in document.log.entries if e.source in session.taken_back]
    document.remove([entry for entry in dead if untouched(entry, session.id)])
    if new and not document.text:
        files.touch(str(path))
        document.begin(started, {"session": session.id}, title=TITLE)
    document.add(new)
    if new or dead:
        document.save()
    for each in document.log.entries:  # all, as a capture may have died before it told the ledger
        if each.origin:
            ledger.wrote(owner, each, "")
    return new
