"""What waits for the user, each with what to do about it. The gravest comes first."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from passdown.base import config
from passdown.base.errors import PassdownError, describe
from passdown.base.project import Project
from passdown.base.text import count
from passdown.brief import batches, news, store
from passdown.install import doctor
from passdown.upkeep import review

_DOCTOR = "`passdown doctor` says more."
# By the reason for a review: what it says of one entry, and of several. Guesses can wait for ever.
_REVIEWS = {
    "repeated": ("thing that you had to say again", "things that you had to say again"),
    "conflict": ("entry may conflict with an older one", "entries may conflict with older ones"),
    "pushed": ("line reaches your agent unreviewed", "lines reach your agent unreviewed"),
    "duplicate": ("entry may repeat an older one", "entries may repeat older ones"),
    "stale": ("entry cites a file that is gone", "entries cite files that are gone"),
}


class Need(NamedTuple):
    fact: str
    remedy: str


def of(project: Project) -> list[Need]:
    found: list[Need] = []
    for source in (_faults, _reviews, _brief):
        try:
            found.extend(source(project))
        except (PassdownError, OSError) as error:
            found.append(Need(describe(error), _DOCTOR))
    return list(dict.fromkeys(found))


def _faults(project: Project) -> Iterator[Need]:
    findings = [each for each in doctor.glance(project) if each.level != "ok"]
    errors = [each for each in findings if each.check == "errors"]
    yield from (Need(e.fact, e.remedy or _DOCTOR) for e in findings if e not in errors)
    if errors:
        fact = f"{count(len(errors), 'error')} in the background, the last at {errors[-1].fact}"
        yield Need(fact, _DOCTOR)


def _reviews(project: Project) -> Iterator[Need]:
    waiting = Counter(item.reason for item in review.queue(project))
    facts = [count(waiting[reason], *said) for reason, said in _REVIEWS.items() if waiting[reason]]
    if facts:
        yield Need("; ".join(facts), "`passdown review` goes through them, one key for each.")


def _brief(project: Project) -> Iterator[Need]:
    """A user who chose no model for the brief is not pressed to."""
    if news.writer(project) == config.NO_MODEL:
        return
    with store.locked(project) as brief:
        unread = len(batches.unread_records(project, brief.progress))
    if unread:
        fact = f"{count(unread, 'session is', 'sessions are')} not in the brief yet"
        yield Need(fact, "`passdown brief --update` says what they would cost, and asks.")
