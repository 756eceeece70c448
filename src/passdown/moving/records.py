"""Merging what an archive keeps of each session into ours: its record, and where it left off."""

from pathlib import Path

from passdown.base import files
from passdown.capture.ledger import Ledger
from passdown.moving import places
from passdown.moving.side import Side
from passdown.moving.versions import ABSENT, Later, Versions
from passdown.records import format as record_file
from passdown.work import state


def merge(ours: Side, theirs: Side, known: Versions, ledger: Ledger) -> int:
    """Returns how many records are new or have changed."""
    changed = 0
    for name in filter(places.is_record, theirs.paths):
        source, path = theirs.paths[name], places.path(ours.project, name)
        is_newer = files.modified(source) > files.modified(path)
        versions = ours.files.get(name, ABSENT), theirs.files[name]
        later = known.later(*versions, theirs_is_newer=is_newer)
        was_deleted = known.was_held(name) and ours.may_have_deleted(name)
        if later is Later.THEIRS or not (name in ours.paths or was_deleted):
            places.copy(source, path, private=True)
            changed += 1
        elif later is Later.NEITHER:
            changed += _extend(path, record_file.read(source), ledger)
    _merge_work(ours, theirs)
    return changed


def _extend(path: str, theirs: record_file.Record, ledger: Ledger) -> bool:
    """Add the messages that ours never had."""
    if (record := record_file.read(path)).problem:
        return False
    had = {key[:8] for key in ledger.recorded(record.meta["session"]) or ()}
    had |= {message.mark for message in record.messages}
    if new := [message for message in theirs.messages if message.mark not in had]:
        record_file.append(path, {}, new)
    return bool(new)


def _merge_work(ours: Side, theirs: Side) -> None:
    project = ours.project
    for source in Path(state.folder(theirs.project)).glob("*.json"):
        if not (work := state.read(str(source))):
            continue
        had = state.read(path := state.path(project, work.session))
        if not had or work.ended > had.ended:
            state.write(path, work.replace(checkout=project.root if work.checkout == "." else ""))
