"""Taking the user's words out of logs that were written in private, before git sees them.

They move to each session's private log, where `search` and the overlay still find them.
"""

import re
from collections.abc import Container
from datetime import datetime

from passdown.agents.jsonl import moment
from passdown.base import config, files, git
from passdown.base.entry import ASKED, GUESSED, Entry, captured_id
from passdown.base.project import Project
from passdown.capture import quoting
from passdown.capture.ledger import Ledger, open_ledger
from passdown.index import sources
from passdown.logs import backup
from passdown.logs.document import Document
from passdown.records import format as record_file
from passdown.records import places, quotes
from passdown.records.passages import CHOICE, USER
from passdown.redaction.redact import Redactor

# As `extract/summary.py` words it. A prompt may hold quotation marks, so it ends at the last one.
_QUOTE = re.compile(r"(?:Later asked|Asked): “(?:(?:(?!Midway: “|Early on: “).)*”|.*)")


def quoting_logs(project: Project) -> list[str]:
    """Those that git does not track yet. None, if the user's settings allow quotes."""
    if config.load(project).quote_prompts:
        return []
    documents = (Document(path, Redactor()) for path in sources.walk(config.log_dir(project)))
    found = (each.path for each in documents if not each.log.problem and _quoting(project, each))
    return sorted(path for path in found if not git.tracked(project, path))


def take_out(project: Project, only: Container[str] | None = None) -> int:
    """Returns how many logs were changed."""
    with open_ledger(project) as ledger:
        paths = [path for path in quoting_logs(project) if only is None or path in only]
        for path in paths:
            _move(project, ledger, Document(path, Redactor()))
    return len(paths)


def _quoting(project: Project, document: Document) -> list[Entry]:
    """A line that the user or the agent wrote out for the log was meant for it, and stays."""
    entries = [entry for entry in document.log.entries if entry.session]
    found = [
        entry
        for entry in entries
        if entry.origin == "user"
        or (entry.origin == GUESSED and (entry.is_rule or entry.links))
        or (entry.kind == "summary" and entry.is_fact and _QUOTE.search(entry.text))
    ]
    if modelled := [entry for entry in entries if entry.origin == "model"]:
        said = record_file.read(places.of_session(project, document.log.meta["session"])).messages
        prompts = (message.text for message in said if message.role in (USER, CHOICE))
        quoted = quotes.Quotes({key for prompt in prompts for key in quotes.hashes(prompt)})
        found += [entry for entry in modelled if quoted.within(f"{entry.text} {entry.detail}")]
    return found


def _move(project: Project, ledger: Ledger, document: Document) -> None:
    """The private log is saved first, so that a crash loses nothing."""
    meta, moving = document.log.meta, list[Entry]()
    session = meta["session"]
    for entry in sorted(_quoting(project, document), key=lambda entry: -entry.line):
        if not entry.is_fact:
            moving.insert(0, entry)
            document.remove([entry])
            continue
        asked = Entry(text=" ".join(_QUOTE.findall(entry.text)), origin="facts", source=ASKED)
        moving.append(asked.replace(id=captured_id(asked, session)))
        rest = entry.replace(text=" ".join(_QUOTE.sub("", entry.text).split()))
        if entry.id == captured_id(entry, session):  # so a later capture may still replace it
            ledger.withdrew(session, entry.id)
            rest.id = captured_id(rest, session)
        if rest.text:
            document.replace(entry, rest)
            ledger.wrote(session, rest, "summary")
        else:
            document.remove([entry])
    private = Document(str(quoting.private_log(project, session)), Redactor())
    if not private.text:
        files.touch(private.path)
        started = moment(meta.get("started")) or datetime.now().astimezone()
        kept = {key: meta.get(key, "") for key in ("session", "author", "branch")}
        private.begin(started, kept, title=quoting.TITLE)
    there = {entry.id for entry in private.log.entries}
    private.add([entry for entry in moving if entry.id not in there])
    private.save()
    document.save()
    backup.keep(project, document.path)
