"""Turning logs into what the index stores. For a great many, child processes share the work."""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator
from contextlib import ExitStack, suppress
from typing import NamedTuple

from passdown.index import terms
from passdown.logs import reader
from passdown.model import Entry, fingerprint

_LOGS_A_PROCESS = 400
_MOST_PROCESSES = 4  # more would wait for the one that writes


class Prepared(NamedTuple):
    meta: dict[str, str]
    problem: str
    entries: list[tuple[Entry, int, str, str]]  # each with its fingerprint, head and body


def _one(file: str) -> Prepared:
    log = reader.read(file)
    entries = []
    for entry in log.entries:
        head, body = map(" ".join, terms.columns(entry))
        entries.append((entry, fingerprint(entry), head, body))
    return Prepared(log.meta, log.problem, entries)


def each(files: list[str]) -> Generator[Prepared, None, None]:
    """In the order given. `multiprocessing` would run a library user's main script again."""
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, len(files) // _LOGS_A_PROCESS)
    with ExitStack() as stack:
        children = [_start(stack, files[n::count]) for n in range(count)] if count > 1 else []
        for at, file in enumerate(files):
            prepared = None
            if children and (child := children[at % count]) and child.stdout:
                with suppress(EOFError, pickle.UnpicklingError):  # it died; do its share here
                    prepared = Prepared(*pickle.load(child.stdout))
            yield prepared or _one(file)


def _start(stack: ExitStack, files: list[str]) -> subprocess.Popen[bytes] | None:
    command, pipe = [sys.executable, "-I", "-m", __name__], subprocess.PIPE
    with suppress(OSError):
        child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        stack.enter_context(child)
        stack.callback(child.kill)
        if child.stdin:
            with child.stdin:
                pickle.dump(files, child.stdin)
        return child
    return None


if __name__ == "__main__":
    for name in pickle.load(sys.stdin.buffer):
        pickle.dump(tuple(_one(name)), sys.stdout.buffer)
