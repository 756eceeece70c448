"""Merging an archive into a project's memory. If it is killed, another run finishes it."""

import json
import os
from pathlib import Path

from passdown.base import config, files, git
from passdown.base.errors import PassdownError, describe
from passdown.base.project import Project
from passdown.base.text import count
from passdown.capture import unquoting
from passdown.capture.ledger import Ledger, open_ledger
from passdown.guards import backups
from passdown.install import hiding
from passdown.moving import (
    archive,
    brief,
    contents,
    forgetting,
    guards,
    ledgers,
    places,
    records,
    walls,
)
from passdown.moving.archive import Archive
from passdown.moving.exporting import Moved, tally
from passdown.moving.forgetting import Forgotten
from passdown.moving.logs import Logs
from passdown.moving.side import Side
from passdown.moving.versions import Versions


def look_at(project: Project, path: str) -> Moved:
    """What an archive holds, once it has been checked."""
    _check_places(project, found := archive.read(path))
    with places.waiting(project) as place:
        _unpack(found, place)
        return tally(Side(place), found.texts)


def bring(project: Project, path: str) -> Moved:
    found = archive.read(path)
    config.load(project)
    _check_places(project, found)
    learnt: contents.Ledger = found.values["ledger.json"]
    theirs = Forgotten(set(learnt.forgotten), set(learnt.erased))
    with places.waiting(project) as place:
        with open_ledger(project, commit=False) as ledger:
            ours = _forgotten(ledger)
        try:
            _unpack(found, place)
            offered = list(Side(place).versions())
            forgetting.in_archive(place, ours - theirs)
            guards.plan(Side(project), Side(place), Versions(project), ours.hashes)
        except (PassdownError, OSError) as error:
            said = describe(error).replace(place.root + os.sep, "its ")
            raise PassdownError(f"Nothing was imported from {path}: {said}") from None
        hiding.hide_memory(project)
        erased = forgetting.in_project(project, theirs - ours)
        with open_ledger(project) as ledger:
            forgetting.in_archive(place, _forgotten(ledger) - ours - theirs)  # since we looked
            known = Versions(project, found.manifest.versions)
            moved, logs = _merge(Side(project), Side(place), known, ledger, found)
            for session in theirs.sessions - ours.sessions:
                ledger.erase(session)
        known.save(offered, Side(project).held())
    if moved.guards:
        backups.look_after(project)
    if erased:
        moved.notices.append(f"Forgot {count(erased, 'item')} here, as the other side had.")
    if logs.deleted_here:
        moved.notices.append(
            f"Left out {count(len(logs.deleted_here), 'log')} that you deleted here."
        )
    if found.skipped:
        names = ", ".join(name.lstrip("/") for name in found.skipped[:5])
        moved.notices.append(f"Skipped what is no part of an export: {names}")
    if lacking := sorted(found.manifest.modified.keys() - found.texts.keys()):
        moved.notices.append(
            f"The archive has lost {count(len(lacking), 'file')} since the export, "
            f"such as {lacking[0]}"
        )
    moved.notices += _keep_private(project, logs.changed)
    return moved


def _forgotten(ledger: Ledger) -> Forgotten:
    erased = {session for session, _, is_erased in ledger.rows("recorded") if is_erased}
    return Forgotten(ledger.forgotten(), erased)


def _check_places(project: Project, found: Archive) -> None:
    config.log_dir(project)  # refuses a folder that holds somebody's source code
    for path in (Path(places.path(project, name)) for name in found.texts):
        nearest = next(each for each in (path, *path.parents) if each.exists())
        if nearest.is_dir() == (nearest == path):
            raise PassdownError(f"Nothing was imported, as {nearest} is in the way. Rename it.")


def _unpack(found: Archive, place: places.Waiting) -> None:
    for name, data in found.texts.items():
        files.write(path := places.path(place, name), data, private=True, durable=False)
        if changed := found.manifest.modified.get(name):
            os.utime(path, (changed, changed))
    for name in found.values.keys() - {contents.MANIFEST, "ledger.json"}:
        data = json.dumps(found.values[name], default=vars).encode()
        files.write(places.path(place, name), data, private=True, durable=False)


def _merge(
    ours: Side, theirs: Side, known: Versions, ledger: Ledger, found: Archive
) -> tuple[Moved, Logs]:
    project, learnt, moved = ours.project, found.values["ledger.json"], Moved()
    steps, moved.guards = guards.plan(ours, theirs, known, ledger.forgotten())
    withdrawn = (logs := Logs(ours, theirs, known, ledger, learnt)).merge()
    own_words = Path(places.path(project, "rules"))
    moved.own_words = sum(Path(path).is_relative_to(own_words) for path in logs.changed)
    moved.logs = len(logs.changed) - moved.own_words
    for step in steps:
        step()
    moved.records = records.merge(ours, theirs, known, ledger)
    moved.walls = walls.merge(ours, theirs)
    moved.brief_lines = brief.merge(ours, theirs, known)
    ledgers.merge(ledger, learnt, logs.renamed, withdrawn)
    for name in contents.TABLES:
        had = files.load_state(project.state(name))
        if (both := found.values.get(name, {}) | had) != had:
            files.save_state(project.state(name), both)
    return moved, logs


def _keep_private(project: Project, paths: list[str]) -> list[str]:
    """Logs that were private on the other side may arrive where git sees them."""
    notices = [] if project.enabled() else ["Next: `passdown init` turns passdown on here."]
    if paths and git.sees(project, config.log_dir(project)):
        kept = unquoting.take_out(project, paths)
        quotes = f" Your prompts were taken out of {count(kept, 'log')}, and stay private."
        notices.insert(0, "This project shares its logs, so git sees these." + quotes * bool(kept))
    return notices
