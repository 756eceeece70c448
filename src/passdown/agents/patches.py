"""The patch format of `apply_patch`, a tool that several agents have."""

import re


def patched_files(patch: str) -> list[str]:
    """The files that an `apply_patch` adds, changes, moves or deletes."""
    named = re.findall(r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", patch)
    return list(dict.fromkeys(name.strip() for name in named))
