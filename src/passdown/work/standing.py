"""How a piece of work stands now: what git says, and where git cannot, what the calls showed."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from passdown.base import files
from passdown.base.project import Project, file_key, find
from passdown.base.struct import Struct
from passdown.index import branches, worktree
from passdown.work.pieces import Piece

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from passdown.work.repository import Repository

    Answer = dict[str, Any]

_REMEMBERED = 20


class Standing(Struct):
    uncommitted: list[str] = []
    place: str = ""  # of its commits: "committed", "pushed", "merged" or "deleted unmerged"
    pull: str = ""  # as in "244 open"
    failing: bool = False
    interrupted: bool = False
    gone: bool = False  # git no longer has its branch

    def words(self) -> list[str]:
        marks = {
            "interrupted": self.interrupted,
            "tests failing": self.failing,
            "uncommitted": self.uncommitted,
            self.place: self.place and self.place not in self.pull and self._says_more(),
            f"pull request {self.pull}": self.pull,
        }
        return [word for word, applies in marks.items() if applies]

    def _says_more(self) -> bool:
        return self.place != "committed" or not (self.uncommitted or self.pull)

    def is_over(self) -> bool:
        return self.place in ("merged", "deleted unmerged") and not self.uncommitted


class Standings:
    """Git's answers are kept until a ref or a file in flight changes, so a start asks it little."""

    def __init__(self, project: Project, pieces: list[Piece]) -> None:
        """`pieces` are newest first. A later one may have merged an earlier one's pull request."""
        self._project, self._pieces = project, pieces
        self._refs = worktree.refs_signature(project)
        self._repository: Repository | None = None
        self._kept = files.load_state(project.cache("standings.json"))

    def of(self, piece: Piece) -> Standing:
        work, (number, state) = piece.work, self._pull(piece)
        answer = self._ask(piece, number)
        place = answer["place"] or ("pushed" if work.pushed else "")
        place = place or ("committed" if work.commits and not work.in_flight else "")
        if number and (answer["pull_merged"] or place == "merged"):
            state = "merged"
        elif place == "deleted unmerged" and state == "merged":
            place = "merged"
        elif state == "open" and not answer["may_be_open"]:
            state = "opened"  # its branch is gone, so what became of it is not known
        return Standing(
            uncommitted=[work.in_flight[n] for n in answer["uncommitted"]],
            place=str(place),
            pull=f"{number} {state}" if number else "",
            failing=work.failing and place != "merged",
            interrupted=work.interrupted and place != "merged",
            gone=not (answer["may_be_open"] or piece.branch in ("", *branches.USUAL_MAIN_LINES)),
        )

    def _pull(self, piece: Piece) -> tuple[str, str]:
        """Its latest pull request, or that of its branch, as the latest session saw it."""
        pulls = piece.work.pulls
        if not pulls and piece.branch not in branches.USUAL_MAIN_LINES:
            mates = (other for other in self._pieces if other.branch == piece.branch)
            pulls = next((other.work.pulls for other in mates if other.work.pulls), [])
        if not pulls:
            return "", ""
        number, state = pulls[-1]
        seen = (now for other in self._pieces for name, now in other.work.pulls if name == number)
        return number, next(seen, state)

    def _ask(self, piece: Piece, pull: str) -> Answer:
        project, work = self._project, piece.work
        checkout = work.checkout if os.path.isdir(work.checkout) else project.checkout
        places = [os.path.join(checkout, name) for name in work.in_flight]
        places += [os.path.join(find(checkout).git_dir, "index")] if places else []
        facts = (piece.branch, piece.summary.started, work.ended, pull, len(work.commits), *places)
        key = file_key(repr((facts, self._refs, *map(files.signature, places))))
        if key not in self._kept:
            self._kept[key] = self._from_git(piece, pull)
            latest = json.dumps(dict(list(self._kept.items())[-_REMEMBERED:])).encode()
            with suppress(OSError):  # it only saves time
                files.write(project.cache("standings.json"), latest, private=True, durable=False)
        answer: Answer = self._kept[key]
        return answer

    def _from_git(self, piece: Piece, pull: str) -> Answer:
        """It names files by their place in `in_flight`, so that the cache holds no text."""
        from passdown.work.repository import Repository

        self._repository = repository = self._repository or Repository(self._project)
        dirty = repository.uncommitted(piece)
        return {
            "place": repository.place(piece) if piece.work.commits or not dirty else "",
            "pull_merged": bool(pull) and pull in repository.merged_pulls,
            "may_be_open": repository.is_side_branch(piece.branch),
            "uncommitted": [n for n, name in enumerate(piece.work.in_flight) if name in dirty],
        }
