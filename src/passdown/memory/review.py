"""`Memory.review`: what needs a person's eye, and their verdicts."""

from collections.abc import Callable

from passdown.base.entry import Entry
from passdown.base.project import Project
from passdown.capture import notes
from passdown.guards.guard_file import Guard
from passdown.upkeep import guard_ideas, review
from passdown.upkeep.review import Item


class Review:
    def __init__(self, project: Project, after_change: Callable[[dict[str, str]], None]) -> None:
        self._project, self._after_change = project, after_change

    def items(self) -> list[Item]:
        return review.queue(self._project)

    def is_open(self, item: Item) -> bool:
        return review.is_open(self._project, item)

    def guard_ideas(self) -> list[Guard]:
        return guard_ideas.suggest(self._project)

    def keep(self, item: Item) -> None:
        review.keep(self._project, item)
        self._after_change({})

    def keep_entry(self, entry_id: str) -> Entry:
        """Confirm an entry, and take off it the files that are gone."""
        entry = notes.find_entry(self._project, entry_id)
        kept = review.keep_entry(self._project, entry)
        self._after_change({} if kept.id == entry.id else {entry.id: kept.id})
        return kept

    def drop(self, item: Item) -> None:
        review.drop(self._project, item)
        self._after_change({item.entry.id: item.entry.id})

    def link(self, item: Item, older_id: str) -> None:
        review.link(self._project, item, older := notes.find_entry(self._project, older_id))
        self._after_change({older.id: older.id})

    def merge(self, item: Item, older: Entry) -> Entry:
        link = review.merge(self._project, item, older)
        self._after_change({older.id: item.entry.id})
        return link
