"""The user's config, cache and state folders.

Every hook needs these, and importing platformdirs would cost more than a whole hook may.
"""

import os
import sys


def _folder(variable: str, unix: str, mac: str, windows: str) -> str:
    base = os.environ.get(variable, "")
    if os.path.isabs(base):
        return os.path.join(base, "passdown")
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
        return os.path.join(base, "passdown", windows)
    return os.path.expanduser(mac if sys.platform == "darwin" else unix)


def config(*parts: str) -> str:
    mac = "~/Library/Application Support/passdown"
    return os.path.join(_folder("XDG_CONFIG_HOME", "~/.config/passdown", mac, "config"), *parts)


def cache(*parts: str) -> str:
    mac = "~/Library/Caches/passdown"
    return os.path.join(_folder("XDG_CACHE_HOME", "~/.cache/passdown", mac, "cache"), *parts)


def state(*parts: str) -> str:
    mac = "~/Library/Application Support/passdown/state"
    return os.path.join(_folder("XDG_STATE_HOME", "~/.local/state/passdown", mac, "state"), *parts)


def inside(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def tilde(path: str) -> str:
    home = os.path.expanduser("~").rstrip(os.sep)
    return "~" + path[len(home) :] if home and inside(path, home) else path
