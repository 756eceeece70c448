"""Starting and ending child processes, on POSIX and Windows."""

import os
import sys


def detach(module: str, *arguments: str) -> None:
    """Run one of our modules in the background, holding none of the caller's pipes."""
    import subprocess

    subprocess.Popen(
        [sys.executable, "-I", "-m", module, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=os.path.abspath(os.sep),
        start_new_session=True,
        creationflags=own_group(),
    )


def own_group() -> int:
    """Windows' counterpart of `start_new_session`, as creation flags."""
    if sys.platform == "win32":
        import subprocess

        return subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return 0


def quote(arguments: list[str]) -> str:
    """A command line for the shell that agents run hooks in."""
    import shlex

    if sys.platform == "win32":
        # PowerShell takes a line that opens with a quote for a string. Quoting each folder's name
        # on its own, between forward slashes, suits it as well as cmd and Git Bash.
        words = (argument.replace("\\", "/").split("/") for argument in arguments)
        return " ".join(
            "/".join(part if shlex.quote(part) in (part, "''") else f'"{part}"' for part in word)
            or '""'
            for word in words
        )
    return shlex.join(arguments)


def end_group(pid: int) -> None:
    """Kill a process that was started in a group of its own, and all that it started."""
    import contextlib
    import signal
    import subprocess

    with contextlib.suppress(OSError):  # it has ended already
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
        else:
            os.killpg(pid, signal.SIGKILL)
