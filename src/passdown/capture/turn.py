"""The end of a turn in a long session: saving what was stated, without reading it all again.

Only the latest events are read, and the earlier ones that bear on what may be stated. The summary
and the record wait for the next whole capture, which also checks each line that was saved here.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from passdown.agents import transcripts
from passdown.agents.claude import Claude, reader
from passdown.agents.claude.bookmark import Bookmark, Place
from passdown.agents.session import Event
from passdown.base import files
from passdown.capture import quoting
from passdown.capture.ledger import stamp
from passdown.capture.merge import Merge
from passdown.extract import cues, outside, signs
from passdown.extract.draft import Draft, draft
from passdown.extract.echoes import is_echo_source, is_forgotten
from passdown.logs.session import untouched

LATEST = 100_000  # characters that are always read. A shorter transcript is captured whole


def stated(merge: Merge) -> Draft | None:
    """A draft of only the new stated lines and rules; None if this turn needs a whole capture."""
    path, ledger = merge.session.path, merge.ledger
    if merge.session.erases or stamp(path).size <= LATEST:
        return None
    before = files.load_state(place := merge.project.session_file(path, "bookmark"))
    bookmark, undone = Bookmark(before.get("files", {})), set(before.get("taken_back", ()))
    is_claude = merge.session.agent == Claude.log_name
    session = reader.read(path, bookmark) if is_claude else transcripts.open_session(path)
    with ledger.without_claims():
        made = draft(
            merge.session.id,
            ledger.claim(merge.session.id, _needed(merge, session.events, bookmark)),
            merge.scrub,
            forgotten=ledger.forgotten(),
            may_quote=quoting.may_quote(merge.project),
        )
    now = {"files": bookmark.saved, "taken_back": sorted(undone.union(session.taken_back))}
    ledger.after_commit.append(lambda: files.save_state(place, now))
    merge.session.branch, known = session.branch, ledger.written(merge.session.id)
    settled = made.read_before | undone
    for entries in (made.entries, made.private):
        said = [entry for entry in entries if entry.origin in ("stated", "user")]
        entries[:] = [e for e in said if e.source not in settled and e.id not in known]
    # A rule leads every overlay, so it is first compared with all that came in from outside.
    has_rule = any(entry.is_rule and entry.origin == "stated" for entry in made.entries)
    return (
        made if merge.existed and undone.issuperset(session.taken_back) and not has_rule else None
    )


def withdraw_unfounded(merge: Merge, made: Draft) -> None:
    """Take out the lines that a turn's end saved, if the whole session shows them to be copies."""
    if merge.session.erases:  # it is always read whole, and may give an old id to a new event
        return
    founded = {entry.id for entry in made.entries}
    doubted = [e for e in merge.log.entries() if e.origin == "stated" and e.source in made.unread]
    merge.withdraw([e for e in doubted if e.id not in founded and untouched(e, merge.session.id)])


def _needed(merge: Merge, events: Iterable[Event], bookmark: Bookmark) -> Iterator[Event]:
    latest: deque[tuple[Event, list[Place]]] = deque()
    room, bears = LATEST, _Bearing(merge)
    for event in events:
        latest.append((event, bookmark.places_of(event)))
        room -= _size(event)
        while room < 0:
            earlier, places = latest.popleft()
            room += _size(earlier)
            if bears(earlier):
                bookmark.keep(places)
                yield earlier
    for event, places in latest:
        bookmark.keep(places)
        yield event


def _size(event: Event) -> int:
    """Even an empty event counts, and no one output crowds out all the rest."""
    return min(500 + len(event.target) + len(event.text), LATEST // 4)


class _Bearing:
    """Whether an earlier event can change what becomes of a later line. Call it in their order."""

    def __init__(self, merge: Merge) -> None:
        self._scrub, self._forgotten = merge.scrub, merge.ledger.forgotten()
        self._edited: set[str] = set()
        self._turn_stated = False

    def __call__(self, event: Event) -> bool:
        text = event.text
        if is_echo_source(event) or is_forgotten(event, self._scrub, self._forgotten):
            return True
        if event.kind == "edit":  # a line may name a file by the end of its path
            is_first = event.target not in self._edited and not event.failed
            self._edited |= {event.target} if is_first else set()
            return is_first
        if event.kind in ("prompt", "answer"):
            # The prompt after a stated line ends the turn that "forget that" would mean.
            follows, self._turn_stated = self._turn_stated, cues.may_change_rules(text)
            self._turn_stated |= cues.may_state(text)
            is_telling = "private>" in text.lower() or signs.may_last(text)
            return follows or self._turn_stated or is_telling or outside.has_label(text)
        if event.kind == "reply":
            self._turn_stated |= (states := cues.may_state(text))
            return states
        return outside.has_label(text)
