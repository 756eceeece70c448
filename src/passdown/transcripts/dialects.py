"""Shapes that Codex and Gemini CLI use in both transcripts and hooks. Hooks import this."""

import re

GEMINI_TOOLS = {
    "run_shell_command": "Bash",
    "read_file": "Read",
    "write_file": "Write",
    "replace": "Edit",
}


def patched_files(patch: str) -> list[str]:
    """The files that an `apply_patch` adds, changes, moves or deletes."""
    named = re.findall(r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", patch)
    return list(dict.fromkeys(name.strip() for name in named))


def split_hook_context(text: str) -> tuple[str, str]:
    """A Gemini prompt or tool result without what hooks added, and what they added."""
    if "<hook_context>" not in text:
        return text, ""
    # Gemini escapes the angle brackets in a hook's text, so none lies between the tags.
    parts = re.split(r"<hook_context>([^<]*(?:<(?!/?hook_context>)[^<]*)*)</hook_context>", text)
    return "".join(parts[::2]).strip(), "\n".join(parts[1::2])


def gemini_shell(result: str) -> tuple[str, bool]:
    """A command's own output, and whether it failed. Gemini calls any exit code a success."""
    text = result.strip().removeprefix("<untrusted_context>").removesuffix("</untrusted_context>")
    lines, failed = text.strip().split("\n"), False
    for label in ("Process Group PGID", "Background PIDs", "Signal", "Exit Code"):
        if lines and lines[-1].startswith(f"{label}: "):
            value = lines.pop().removeprefix(f"{label}: ")
            failed |= label in ("Signal", "Exit Code") and value not in ("0", "(none)")
    text = "\n".join(lines).removesuffix("\nError: (none)")
    if text.startswith("Command: "):
        text = text.partition("\nOutput: ")[2] or text
    return text.removeprefix("Output: "), failed
