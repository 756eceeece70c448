"""Saying where a session left off, from its draft, and keeping that."""

import os
from datetime import datetime

from passdown.agents.jsonl import moment
from passdown.base import config
from passdown.base.entry import stable_hash
from passdown.base.project import find
from passdown.base.text import one_line, shorten
from passdown.capture.merge import Merge
from passdown.extract import leftovers, prose
from passdown.extract.digest import FORGOTTEN, Item
from passdown.extract.draft import Draft
from passdown.extract.facts import Facts
from passdown.habits import learn as habits
from passdown.index import tips
from passdown.logs import dates
from passdown.logs import line as grammar
from passdown.records.passages import AGENT, CALLS, CHOICE, PLAN, USER
from passdown.records.quotes import Quotes
from passdown.shell.errors import reports
from passdown.work import pieces, state, stored
from passdown.work.state import Work

_MOST_FILES, _MOST_ITEMS, _MOST_FOLLOW_UPS = 40, 12, 40
_ASIDE_CALLS = 5  # a session with more has looked into something
_BARE_REPLY = 15  # characters: "yes", "go on"


def describe(merge: Merge, made: Draft) -> Work:
    session, facts, forgotten = merge.session, made.facts, merge.ledger.forgotten()
    progress = facts.progress
    ended: datetime = (facts.last and moment(facts.last.time)) or merge.started
    is_here = os.path.isdir(session.cwd) and merge.project.owns(session.cwd)
    work = Work(
        session=session.id,
        agent=session.agent,
        branch=merge.scrub.redact(session.branch),
        checkout=find(session.cwd).checkout if is_here else merge.scrub.redact(session.cwd),
        ended=dates.sortable(ended),
        date=ended.astimezone().date().isoformat(),
        edited=facts.files(sorted(progress.edits, key=progress.edits.__getitem__)[::-1]),
        in_flight=facts.files(progress.in_flight())[::-1][:_MOST_FILES],
        commits=facts.commits(),
        elsewhere=progress.elsewhere,
        pushed=progress.is_pushed(),
        pulls=[list(pull) for pull in progress.pulls.items()],
        failing=facts.is_failing(),
        interrupted=facts.is_cut_off(),
        title=shorten(facts.title(), 120),
        tasks=_short([merge.scrub(task) for task in progress.tasks.open()]),
        tasks_done=_short([merge.scrub(task) for task in progress.tasks.done()[-_MOST_ITEMS:]]),
    )
    work.edited = work.edited[:_MOST_FILES]
    kept = [item for item in made.items if item.text != FORGOTTEN]
    _add_requests(work, kept)
    work.follow_ups = _follow_ups([item for item in kept if item.source not in facts.resumptions])
    _add_closing(work, made.items, facts)
    if (failed := facts.failure()) and stable_hash(failed.id) not in forgotten:
        work.failure = _failure(merge.scrub(failed.target), merge.scrub(failed.text[-200_000:]))
    if made.outcome_stated:
        work.waits = pieces.waiting_for(made.outcome, made.evidence)
    hands_on = any(e.origin == "stated" and e.kind in ("next", "summary") for e in made.entries)
    is_open = hands_on or work.waits or work.steps or work.tasks or work.failing
    work.aside = facts.calls <= _ASIDE_CALLS and not (facts.has_changed() or is_open or work.pulls)
    return stored.without(work, Quotes(forgotten))


def keep(merge: Merge, work: Work, *, compacting: bool) -> None:
    project = merge.project
    if compacting:  # the start hook that follows reads this file, and removes it
        state.write(project.session_file(work.session, "bearings"), work)
    if merge.log.documents:
        kept = work if config.load(project).records else work.wordless()
        state.write(state.path(project, work.session), kept)
        if hashes := [sha for sha, _ in work.commits if sha]:
            tips.remember(project, work.branch, hashes[-1])


def _short(texts: list[str], longest: int = 200) -> list[str]:
    return [shorten(one_line(text), longest) for text in texts[:_MOST_ITEMS]]


def _add_requests(work: Work, items: list[Item]) -> None:
    asked = [item.text for item in items if item.role in (USER, PLAN)]
    asked = [text for text in asked if len(text) > _BARE_REPLY] or asked[:1]
    work.goal = "".join(_short(asked[:1], 600))
    work.requests = _short(asked[1:][-3:], 300)
    work.choices = _short([item.text for item in items if item.role == CHOICE][-3:], 300)


def _follow_ups(items: list[Item]) -> list[str]:
    begun = next((n for n, item in enumerate(items) if item.role in CALLS), len(items))
    typed = [i.text for i in items[begun:] if i.role == USER and habits.is_typed(i.text)]
    return typed[-_MOST_FOLLOW_UPS:]


def _add_closing(work: Work, items: list[Item], facts: Facts) -> None:
    """From the last report. A list of steps outlives small talk, but not further edits."""
    said = {item.source: item.text for item in items if item.role == AGENT}
    replies = [said[name] for name in facts.replies if said.get(name, FORGOTTEN) != FORGOTTEN]
    work.steps = _short(next(filter(None, map(leftovers.steps, reversed(replies))), []))
    if not replies:
        return
    if not work.interrupted:
        sentences = facts.sentences(replies[-1])
        work.question = shorten(leftovers.question(sentences), 300)
        work.outlook = shorten(leftovers.outlook(sentences), 300)
    earlier = [] if len(replies[-1]) > 400 else map(prose.without_questions, replies[:-1])
    work.closing = "\n\n".join(filter(None, map(_report, [*earlier, replies[-1]])))


def _report(reply: str) -> str:
    """Without stated lines, which the log has, and blank ones, which part the reports."""
    lines = filter(str.strip, prose.without_tables(reply).split("\n"))
    text = "\n".join(x for x in lines if not grammar.labelled(prose.BULLET.sub("", x, count=1)))
    return text if len(text) <= 2400 else f"{text[:800]}…\n…{text[-1600:]}"


def _failure(command: str, output: str) -> str:
    lines = [line for line in dict.fromkeys(map(str.strip, output.split("\n"))) if line]
    named = [line for line in lines if line.startswith(("FAIL", "--- FAIL", "(fail)", "not ok"))]
    errors = named[:3] or reports([x for x in lines if len(x) < 600], failed=True)[:3] or lines[-2:]
    return " → ".join([*_short([command], 160), " | ".join(_short(errors))])
