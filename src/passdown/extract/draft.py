"""One pass over a session that yields everything a model-free log holds."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass, field

from passdown.agents.session import Event
from passdown.base.entry import Entry, captured_id
from passdown.base.text import gist, overlap, words
from passdown.extract import cues, stated
from passdown.extract.digest import Digest, Item
from passdown.extract.echoes import is_echo_source, is_forgotten
from passdown.extract.facts import Facts
from passdown.extract.guesses import guesses
from passdown.extract.outside import Outside
from passdown.extract.prose import Echoes
from passdown.extract.user_rules import retirements, rules
from passdown.logs.document import storable
from passdown.records import passages, scorer
from passdown.redaction.scrub import Scrubber


@dataclass
class Draft:
    facts: Facts
    entries: list[Entry] = field(default_factory=list)
    outcome: str = "unknown"
    evidence: str = ""
    outcome_stated: bool = False
    touched: list[str] = field(default_factory=list)
    read_before: set[str] = field(default_factory=set)  # events that were already captured
    unread: set[str] = field(default_factory=set)  # the session's other prompts and replies
    worth_a_log: bool = False
    items: list[Item] = field(default_factory=list)  # the digest
    private: list[Entry] = field(default_factory=list)  # rules that quote what the log may not


def draft(
    session: str,
    events: Iterable[Event],
    scrub: Scrubber,
    *,
    again: bool = False,
    forgotten: Set[int] = frozenset(),
    may_quote: bool = False,
) -> Draft:
    """Guesses come only from events that no capture has read, unless `again`."""
    echoes, outside = Echoes(), Outside()
    facts, digest = Facts(scrub, echoes, may_quote=may_quote), Digest(scrub, forgotten)
    result = Draft(facts)
    said: dict[tuple[str, str], Entry] = {}
    later_turn = False  # a turn has begun since the outcome was stated
    for event in events:
        was_read, event.fresh = not event.fresh, event.fresh or again
        later_turn |= event.kind == "prompt"
        if event.kind in ("prompt", "answer", "reply"):
            (result.read_before if was_read else result.unread).add(event.id)
        if event.kind in ("prompt", "answer") or event.inherited:
            scrub.redact.learn(event.text)
        if is_echo_source(event):
            # A compaction summary retells this session, so the agent may well state it later.
            if not event.retelling:
                echoes.hear(event.text)
        elif _states(event, scrub):
            entries, outcome = stated.read(scrub(event.text))
            for entry in entries:
                if _is_speakers_own(entry, event, echoes, outside):
                    entry.origin, entry.source, entry.noted = "stated", event.id, event.time
                    _keep(said, entry, session, scrub)
            if outcome and not event.subagent:
                later_turn = False
                (result.outcome, result.evidence), result.outcome_stated = outcome, True
        elif not event.subagent and (
            event.kind == "edit" or (event.kind == "command" and later_turn)
        ):
            result.outcome_stated = False  # the work went on
        if is_forgotten(event, scrub, forgotten):
            echoes.hear(event.text)  # which keeps its words out of the summary and the guesses
        if not is_echo_source(event):
            outside.see(event)
        facts.see(event)
        digest.see(event)
    result.touched, result.items = facts.files(), digest.items
    if not result.outcome_stated:
        result.outcome, result.evidence = facts.outcome()
    kept, cut = list(said.values()), passages.cut(digest.items)
    scored = list(zip(cut, scorer.scores(cut), strict=True))
    told = [rule for rule in rules(digest.items, scored, echoes) if not _is_restated(rule, kept)]
    guessed = guesses(digest.items, scored, kept, echoes)
    result.worth_a_log = bool(facts.calls or said or result.outcome_stated or (told and may_quote))
    summarised = any(entry.kind == "summary" for entry in kept)
    known = [entry for entry in facts.entries() if not (summarised and entry.kind == "summary")]
    for entry in kept + told + guessed + known:
        place = result.private if entry in told and not may_quote else result.entries
        place.append(finish(entry, session, scrub, result.touched))
    for place in (result.entries, result.private):
        place += [finish(e, session, scrub, []) for e in retirements(digest.items, place)]
    return result


def _states(event: Event, scrub: Scrubber) -> bool:
    if event.kind not in ("prompt", "reply") or not cues.may_state(event.text):
        return False
    return event.kind == "reply" or stated.is_typed(scrub(event.text))


def _is_speakers_own(entry: Entry, event: Event, echoes: Echoes, outside: Outside) -> bool:
    if event.subagent and (entry.kind == "summary" or entry.is_rule):
        return False  # it sees only a part of the session, and never hears the user
    if event.kind == "reply" and outside.is_source_of(entry):
        return False
    return bool(entry.links) or not _is_echo(entry, echoes)


def _is_restated(rule: Entry, stated: list[Entry]) -> bool:
    """Whether the agent put the user's rule in a stated line, which then stands for it."""
    said = set(words(rule.text))
    return any(e.is_rule and overlap(said, set(words(e.text))) >= 0.5 for e in stated)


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
    """A line stated again counts once. In a later message, another fix replaces the first."""
    key = (entry.kind, "" if entry.kind == "summary" else gist(entry.text))
    earlier = said.get(key)
    if earlier and entry.kind != "summary":
        same_detail = not entry.detail or gist(entry.detail) == gist(earlier.detail)
        if same_detail and set(entry.links) <= set(earlier.links):
            return
        entry.detail = entry.detail or earlier.detail
        name = captured_id(storable(earlier, scrub.redact), session)
        said[entry.kind, name] = earlier
        if entry.source != earlier.source:
            entry.links.append(("replaces", name))
        del said[key]
    said[key] = entry
