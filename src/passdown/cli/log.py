"""`log`."""

import re

import click

from passdown.base.errors import PassdownError
from passdown.base.project import find
from passdown.base.text import clean
from passdown.base.textfile import TextFile
from passdown.cli import output
from passdown.index import sync
from passdown.index.rows import Filter
from passdown.index.store import Index


@click.command()
@click.argument("session", default="")
def log(session: str) -> None:
    """Print the newest session's log, or that of the session whose id begins so.

    \b
    Example: passdown log
    """
    for path in sync.read(project := find(), lambda index: _files(index, session)):
        # Ids stay, for `show` and `edit`; the rest of each comment is for the index.
        text = re.sub(r"(<!-- [a-z]-\w{8}) [^>]*-->", r"\1 -->", clean(TextFile(path).text))
        click.echo(f"{output.paint(project.relative(path), dim=True)}\n{text}")


def _files(index: Index, prefix: str) -> list[str]:
    entries = index.entries.select(Filter(everything=True, personal=False, session=prefix))
    sessions = list(dict.fromkeys(entry.session for entry in entries if entry.session))
    if prefix and len(sessions) > 1 and prefix not in sessions:
        raise PassdownError(f"{prefix!r} could be {', '.join(sessions[:3])}. Give more of the id.")
    if not entries:
        what = f"No log is of the session {prefix!r}" if prefix else "There is no log yet"
        raise PassdownError(f"{what}. `passdown capture` writes those of past sessions.")
    wanted = prefix if prefix in sessions else next(iter(sessions), None)
    own = {e.path: e for e in entries if e.session == wanted} if wanted else {"": entries[0]}
    return sorted(
        (index.logs.file_of(entry)[0] for entry in own.values()), key=lambda path: (len(path), path)
    )
