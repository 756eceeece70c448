"""One pass over a session that yields everything a model-free log holds."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass, field

from passdown.agents import AGENTS
from passdown.agents.session import Event
from passdown.base.entry import Entry, captured_id, fingerprint, stable_hash
from passdown.base.scrub import Scrubber
from passdown.base.text import gist
from passdown.extract import stated
from passdown.extract.facts import Facts
from passdown.extract.prose import Echoes
from passdown.extract.rules import Rules
from passdown.logs.document import storable

_NOTE_FILES = ["FUTURE.md", *(agent.instruction_file for agent in AGENTS.values())]
_READS_MEMORY = re.compile("|".join(["passdown[ _]", "memory/", *map(re.escape, _NOTE_FILES)]))


@dataclass
class Draft:
    entries: list[Entry] = field(default_factory=list)
    outcome: str = "unknown"
    evidence: str = ""
    outcome_stated: bool = False
    touched: list[str] = field(default_factory=list)
    read_before: set[str] = field(default_factory=set)  # events whose stated lines are no news
    worth_a_log: bool = False


def is_echo_source(event: Event) -> bool:
    """Whether an event may hold stored entries coming back."""
    looked = event.kind in ("command", "tool") and _READS_MEMORY.search(event.target)
    return event.kind == "injected" or event.denied or bool(looked)


def is_forgotten(event: Event, scrub: Scrubber, forgotten: Set[int]) -> bool:
    """Whether a forgotten entry came from this event, or is stated again in it."""
    if not forgotten or stable_hash(event.id) in forgotten:
        return bool(forgotten)
    may_state = event.kind in ("prompt", "reply") and stated.MAY_STATE.search(event.text)
    entries = stated.read(scrub(event.text))[0] if may_state else []
    return any(fingerprint(entry) in forgotten for entry in entries)


def draft(
    session: str,
    events: Iterable[Event],
    scrub: Scrubber,
    *,
    again: bool = False,
    forgotten: Set[int] = frozenset(),
) -> Draft:
    """Rules guess only from events that no capture has read, unless `again`."""
    echoes, result = Echoes(), Draft()
    facts, rules = Facts(scrub, echoes), Rules(scrub, echoes)
    said: dict[tuple[str, str], Entry] = {}
    later_turn = False  # than the one that stated an outcome
    for event in events:
        was_read, event.fresh = not event.fresh, event.fresh or again
        later_turn |= event.kind == "prompt"
        if event.kind in ("prompt", "answer") or event.inherited:
            scrub.redact.learn(event.text)
        if is_echo_source(event):
            # A compaction summary retells this session, so the agent may well state it later.
            if not event.retelling:
                echoes.hear(event.text)
        elif event.kind in ("prompt", "reply") and stated.MAY_STATE.search(event.text):
            entries, outcome = stated.read(scrub(event.text))
            for entry in entries:
                if entry.links or not _is_echo(entry, echoes):
                    _keep(
                        said,
                        entry.replace(origin="stated", source=event.id, noted=event.time),
                        session,
                        scrub,
                    )
            if entries and was_read:
                result.read_before.add(event.id)
            if outcome and not event.subagent:
                later_turn = False
                (result.outcome, result.evidence), result.outcome_stated = outcome, True
        elif not event.subagent and (
            event.kind == "edit" or (event.kind == "command" and later_turn)
        ):
            result.outcome_stated = False  # the work went on
        if is_forgotten(event, scrub, forgotten):
            echoes.hear(event.text)  # which keeps its words out of the summary and the guesses
        facts.see(event)
        rules.see(event)
    result.touched = facts.files()
    result.worth_a_log = bool(facts.calls or said or result.outcome_stated)
    if not result.outcome_stated:
        result.outcome, result.evidence = facts.outcome()
    kept = list(said.values())
    summarised = any(entry.kind == "summary" for entry in kept)
    known = [entry for entry in facts.entries() if not (summarised and entry.kind == "summary")]
    for entry in kept + rules.entries(kept) + known:
        result.entries.append(finish(entry, session, scrub, result.touched))
    return result


def _is_echo(entry: Entry, echoes: Echoes) -> bool:
    """An agent that recites a note may add an aside, or join its halves with a dash."""
    parts = re.split(r"\s[—–-]{1,2}\s", re.sub(r" \([^()]*\)\.?$", "", entry.text))
    return all(map(echoes.holds, filter(None, [*parts, entry.detail])))


def finish(entry: Entry, session: str, scrub: Scrubber, touched: list[str]) -> Entry:
    """Give an entry its stored form, the files that it cites, and its id."""
    entry = storable(entry, scrub.redact)
    if not entry.is_fact and entry.kind != "summary":
        cited = scrub.cited(f"{entry.text} {entry.detail}", touched)
        entry.files = list(dict.fromkeys(entry.files + cited))
    entry.id = captured_id(entry, session)
    return entry


def _keep(said: dict[tuple[str, str], Entry], entry: Entry, session: str, scrub: Scrubber) -> None:
    """A line stated again counts once; with another fix or reason, it replaces the first."""
    key = (entry.kind, "" if entry.kind == "summary" else gist(entry.text))
    earlier = said.get(key)
    if earlier and entry.kind != "summary":
        same_detail = not entry.detail or gist(entry.detail) == gist(earlier.detail)
        if same_detail and set(entry.links) <= set(earlier.links):
            return
        entry.detail = entry.detail or earlier.detail
        name = captured_id(storable(earlier, scrub.redact), session)
        said[entry.kind, name] = earlier
        entry.links.append(("replaces", name))
        del said[key]
    said[key] = entry
