"""For an error that no wall has: the wall whose cause would explain it."""

import os
import re

from passdown.shell import commands, errors
from passdown.shell.signature import is_absent
from passdown.walls import causes
from passdown.walls.store import Wall


def wall_for(command: str, output: str, walls: list[Wall], root: str) -> Wall | None:
    """It is the shell left in a subfolder, or a step of setting up that a like command needed."""
    lines = errors.reports(errors.lines(output), failed=True)
    if any(_misses_file(line, command, root) for line in lines):
        return next((wall for wall in walls if wall.key == causes.FOLDER_KEY), None)
    lacks = any(map(_lacks_dependency, lines))
    programs = commands.programs(command) if lacks else set()
    outlines = set(map(commands.outline, commands.steps(command)))
    near = (w for w in walls if programs & {*w.programs} or outlines & {*w.outlines})
    return max(filter(_needs_setup, near), key=lambda wall: len(wall.met), default=None)


def _misses_file(line: str, command: str, root: str) -> bool:
    """Whether the line says that a path of the command is missing, though the root has it."""
    chunks = (chunk.strip("\"'`‘’:,") for chunk in line.split())
    path = next((chunk for chunk in chunks if "/" in chunk), "")
    is_given = path[:1].isalnum() and re.search(rf"(?<![\w/.]){re.escape(path)}", command)
    return bool(is_given) and errors.says_no(line) and os.path.exists(os.path.join(root, path))


def _lacks_dependency(line: str) -> bool:
    cause = causes.read(line)
    return cause.kind == causes.PROGRAM if cause else is_absent(line)


def _needs_setup(wall: Wall) -> bool:
    """Whether something was missing, and a step with no operand, such as an install, cured it."""
    if not (wall.needs_steps and wall.worked and wall.is_lasting() and is_absent(wall.error)):
        return False
    first = commands.steps(wall.worked[0])[:-1]
    return any(step[1:] and step == commands.action(step) for step in first)
