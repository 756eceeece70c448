"""Keeping our private files out of git, whatever the project's own `.gitignore` says.

The patterns go in `info/exclude`, which any `.gitignore` outranks. Where one lets a private file
back in, as `!*.md` does, a `.gitignore` of ours beside that file outranks it in turn.
"""

import re
from pathlib import Path

from passdown.agents.installer import top
from passdown.base import config, files, git
from passdown.base.errors import PassdownError
from passdown.base.project import Project
from passdown.base.textfile import TextFile
from passdown.copies import blocks

_MARKS = ("# passdown: start", "# passdown: end")
_HELD = ("new.md", "log/new.md", "guards/new.toml")  # the kinds of file that our folders get


def folder_pattern(folder: str) -> str:
    return "/" + re.sub(r"([*?\[\\])", r"\\\1", folder) + "/"


def hide(project: Project, patterns: list[str]) -> None:
    """`patterns` name files and folders from the project's top. They replace the earlier ones."""
    if not project.git_dir:
        return
    _remove_own_files(project)
    blocks.write(_exclude_file(project), _MARKS, "\n".join(patterns))
    wanted: dict[Path, list[str]] = {}
    for pattern in _seen(project, patterns):
        path = _path(project, pattern)
        if pattern.endswith("/"):
            wanted[path / ".gitignore"] = ["*"]
        else:
            wanted.setdefault(path.with_name(".gitignore"), ["/.gitignore"]).append(f"/{path.name}")
    for path, lines in wanted.items():
        if path.parent != top(project) and not git.tracked(project, str(path)):
            blocks.write(TextFile(path), _MARKS, "\n".join(lines))
    # A .gitignore that git tracks is the team's, so it was left alone.
    if wanted and (
        seen := [name for name in still_seen(project) if (top(project) / name).is_dir()]
    ):
        raise PassdownError(
            f"{seen[0]}/.gitignore lets git see private files there. Add a last line `*` to it, "
            "or share the logs with --share."
        )


def hide_memory(project: Project) -> None:
    """Before `init` has asked, the memory is private, unless git tracks some of it."""
    folder = str(Path(config.log_dir(project)).parent)
    if not project.enabled() and git.sees(project, folder) and not git.tracked(project, folder):
        hide(project, [*_patterns(project), folder_pattern(project.relative(folder))])


def unhide(project: Project) -> None:
    if project.git_dir:
        _remove_own_files(project)
        blocks.remove(_exclude_file(project), _MARKS)


def still_seen(project: Project) -> list[str]:
    """The private files and folders that git would commit all the same."""
    seen = _seen(project, _patterns(project))
    return [project.relative(str(_path(project, pattern))) for pattern in seen]


def _seen(project: Project, patterns: list[str]) -> list[str]:
    """Those that git does not honour for every kind of file. Without git's answer, none."""
    trials = [
        (pattern, _path(project, pattern) / name)
        for pattern in patterns
        for name in (_HELD if pattern.endswith("/") else [""])
    ]
    # One line a path, which begins with `::` or names a rule with `!` if the path is not ignored.
    options = ("check-ignore", "--no-index", "--verbose", "--non-matching", "--")
    lines = git.run(str(top(project)), *options, *(str(path) for _, path in trials)).splitlines()
    answers = zip(trials, lines, strict=False)
    seen = (pattern for (pattern, _), line in answers if re.match(r"::|[^\t]*?:\d+:!", line))
    return list(dict.fromkeys(seen))


def _patterns(project: Project) -> list[str]:
    return blocks.body(_exclude_file(project).text, _MARKS).splitlines() if project.git_dir else []


def _path(project: Project, pattern: str) -> Path:
    return top(project) / re.sub(r"\\(.)", r"\1", pattern).strip("/")


def _exclude_file(project: Project) -> TextFile:
    return TextFile(Path(project.common_dir, "info", "exclude"))


def _remove_own_files(project: Project) -> None:
    for pattern in _patterns(project):
        place = _path(project, pattern)
        path = (place if pattern.endswith("/") else place.parent) / ".gitignore"
        if blocks.present(path, _MARKS):
            blocks.remove(file := TextFile(path), _MARKS)
            if not file.text:
                files.remove(path)
