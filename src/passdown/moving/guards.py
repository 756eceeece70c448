"""Adding an archive's guards to ours. An import never takes a guard away."""

import os
from collections.abc import Callable, Set
from functools import partial

from passdown.base.entry import stable_hash
from passdown.guards import edit
from passdown.guards.guard_file import Guard
from passdown.moving import places
from passdown.moving.side import Side
from passdown.moving.versions import Versions


def plan(
    ours: Side, theirs: Side, known: Versions, forgotten: Set[int]
) -> tuple[list[Callable[[], object]], int]:
    """The steps that add them, and how many are new. One that cannot be stored raises here."""
    project, steps, number = ours.project, list[Callable[[], object]](), 0
    present = {guard.id for guards in ours.guards().values() for guard in guards}

    def is_new(guard: Guard) -> bool:
        was_removed = known.was_held(guard.id) and ours.may_have_deleted("memory")
        return not (guard.id in present or was_removed)

    for name, guards in theirs.guards().items():
        new = [
            guard.replace(source="", fix="") if stable_hash(guard.source) in forgotten else guard
            for guard in filter(is_new, guards)
        ]
        number += len(new)
        present |= {guard.id for guard in new}
        if new == guards and not os.path.lexists(path := places.path(project, name)):
            steps.append(partial(places.copy, theirs.paths[name], path, private=False))
        else:
            steps += [partial(edit.add, project, edit.storable(project, guard)) for guard in new]
    return steps, number
