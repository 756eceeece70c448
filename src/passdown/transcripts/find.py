"""Finding transcripts in the agents' usual folders. The start hook uses this, so it stays light."""

import json
import os
import re
import sys
from collections.abc import Iterator

from passdown import files, folders

CLINE_HISTORY = "api_conversation_history.json"
_EDITORS = ("Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf")
_Found = Iterator[tuple[str, os.stat_result]]


def codex_home(*parts: str) -> str:
    return os.path.join(os.path.expanduser(os.environ.get("CODEX_HOME") or "~/.codex"), *parts)


def gemini_home(*parts: str) -> str:
    home = os.path.expanduser(os.environ.get("GEMINI_CLI_HOME") or "~")
    return os.path.join(home, ".gemini", *parts)


def _cline_homes() -> list[str]:
    """Cline's own folder, and its folder in each editor that it may be an extension of."""
    get, expand = os.environ.get, os.path.expanduser
    apps = {"win32": get("APPDATA"), "darwin": "~/Library/Application Support"}.get(sys.platform)
    bases = dict.fromkeys(map(expand, (apps or get("XDG_CONFIG_HOME") or "~/.config", "~/.config")))
    editors = [os.path.join(base, editor) for base in bases for editor in _EDITORS]
    editors += [expand("~/.vscode-server/data"), expand("~/.cursor-server/data")]
    own = get("CLINE_DATA_DIR") or os.path.join(get("CLINE_DIR") or "~/.cline", "data")
    storage = ("User", "globalStorage", "saoudrizwan.claude-dev")
    return [expand(own), *(os.path.join(editor, *storage) for editor in editors)]


def everywhere(changed_since: float = 0) -> _Found:
    """Every project's transcripts that were written or moved in at or after a time."""
    for folder in _below(folders.claude("projects")):
        yield from _scan(folder, changed_since)
    for folder in (codex_home("sessions"), codex_home("archived_sessions")):
        yield from _scan(folder, changed_since, depth=3)  # year, month, day
    yield from _gemini_chats(changed_since)
    for home in _cline_homes():
        for task in _below(os.path.join(home, "tasks")):
            try:
                info = os.stat(path := f"{task}{os.sep}{CLINE_HISTORY}")
            except OSError:
                continue
            if info.st_mtime >= changed_since or info.st_ctime >= changed_since:
                yield path, info


def _below(folder: str) -> list[str]:
    return [f"{folder}{os.sep}{name}" for name in files.names(folder)]


def _scan(
    folder: str, since: float, depth: int = 0, endings: tuple[str, ...] = (".jsonl",)
) -> _Found:
    try:
        with os.scandir(folder) as listing:
            for item in listing:
                if item.name.endswith(endings) and not item.name.startswith("agent-"):
                    info = item.stat()
                    if info.st_mtime >= since or info.st_ctime >= since:
                        yield item.path, info
                elif depth:
                    yield from _scan(item.path, since, depth - 1)
    except OSError:  # not a folder, or swept away just now
        return


def _gemini_chats(since: float) -> _Found:
    """Gemini copies a chat from a hashed folder to a named one, and from .json to .jsonl."""
    in_named: set[str] = set()
    for folder in sorted(_below(gemini_home("tmp")), key=len):
        found = sorted(_scan(os.path.join(folder, "chats"), since, endings=(".json", ".jsonl")))
        chats = {os.path.basename(path).removesuffix("l"): (path, info) for path, info in found}
        hashed = len(os.path.basename(folder)) == 64
        yield from (chat for name, chat in chats.items() if not (hashed and name in in_named))
        in_named.update(() if hashed else chats)


def locate(path: str, session: str) -> str:
    """A hook's transcript, which may lie in another project's folder; or nothing."""
    if os.path.isfile(path):
        return path
    projects, name = folders.claude("projects"), f"{os.path.basename(session)}.jsonl"
    roots = dict.fromkeys((projects, os.path.dirname(os.path.dirname(path)) or projects))
    places = (os.path.join(root, folder, name) for root in roots for folder in files.names(root))
    return next(filter(os.path.isfile, places), "")


def folder_named_in(path: str) -> str:
    """The folder named near the top of a transcript, without parsing it; or nothing."""
    if os.path.basename(os.path.dirname(path)) == "chats":
        return gemini_root(path)
    head = _head(path)
    if path.endswith(CLINE_HISTORY):
        return cline_folder(head)
    match = re.search(r'"cwd": ?"((?:[^"\\]|\\.)*)"', head)
    return _unescaped(match[1]) if match else ""


def gemini_root(chat: str) -> str:
    marker = os.path.join(os.path.dirname(os.path.dirname(chat)), ".project_root")
    return possible(_head(marker).strip()) if os.path.isfile(marker) else ""


def cline_folder(json_text: str) -> str:
    """The folder in a task's environment details; of several, the primary one."""
    details = json_text.partition("<environment_details>")[2]
    match = re.search(r"Current Working Directory \((.{1,1000}?)\)(?: Files|\\n)", details)
    if match and match[1].startswith("Primary: "):
        name = re.escape(match[1].removeprefix("Primary: "))
        match = re.search(rf"\\n- {name}: (.{{1,1000}}?)(?: \(\w+\))?\\n(?=[-\\])", details)
    return _unescaped(match[1]) if match else ""


def possible(path: str) -> str:
    """The path, or nothing if no file could have it."""
    try:
        return "" if b"\0" in os.fsencode(path) else path
    except UnicodeError:
        return ""


def _head(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read(65536).decode("utf-8", "replace")
    except OSError:
        return ""


def _unescaped(text: str) -> str:
    try:
        return possible(json.loads(f'"{text}"'))
    except ValueError:
        return ""
