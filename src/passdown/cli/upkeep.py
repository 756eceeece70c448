"""`doctor` and `reindex`."""

from dataclasses import asdict

import click

from passdown.cli import output
from passdown.index import query, sync
from passdown.install.doctor import examine
from passdown.project import find
from passdown.text import count

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command()
@output.json_option
def doctor(use_json: bool) -> None:
    """Check the installation: facts, then remedies. Exits with 1 on a real fault.

    \b
    Example: passdown doctor
    """
    findings = examine(find())
    if use_json:
        output.print_json([asdict(finding) for finding in findings])
    else:
        for finding in findings:
            level = output.paint(f"{finding.level:8}", _COLOURS[finding.level])
            click.echo(f"{level}{finding.check:12}{finding.fact}")
        if remedies := dict.fromkeys(f"  {f.check}: {f.remedy}" for f in findings if f.remedy):
            click.echo("\n".join(["", "Remedies:", *remedies]))
    if any(finding.level == "fault" for finding in findings):
        raise SystemExit(1)


@click.command()
@output.json_option
def reindex(use_json: bool) -> None:
    """Rebuild the index from the logs. Other commands refresh it by themselves.

    \b
    Example: passdown reindex
    """
    project = find()
    sync.rebuild(project)
    (entries, files), problems = sync.read(
        project, lambda db: (query.totals(db), query.problems(db))
    )
    if use_json:
        output.print_json({"entries": entries, "files": files, "problems": problems})
        return
    click.echo(f"Indexed {count(entries, 'entry', 'entries')} from {count(files, 'file')}.")
    for problem in problems:
        output.warn(f"Warning: {problem}")
