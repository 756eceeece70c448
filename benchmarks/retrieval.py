"""Every figure for search, hints and speed, beside a plain FTS5 baseline."""

import os
from importlib.util import find_spec
from pathlib import Path

import click
import quality
import speed

PARTS = ("search", "semantic", "hints", "speed")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="May be repeated.")
def main(data, only):
    if not (data / "retrieval" / "bugs" / "docs.jsonl").is_file():
        raise click.UsageError(f"{data} holds no retrieval/bugs/docs.jsonl.")
    parts = set(only or PARTS)
    if "semantic" in parts and not find_spec("onnxruntime"):
        click.echo("Skipping --semantic, which needs the semantic extra.")
        parts.remove("semantic")
    # The sandboxes move HOME, and each would download the model again.
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    os.environ.setdefault("HF_HOME", str(Path(cache, "huggingface")))
    runs = []
    if parts & {"search", "semantic"}:
        runs += [measure(data, "semantic" in parts) for measure in (quality.bugs, quality.locomo)]
    if "hints" in parts:
        runs.append(quality.silence(data))
    if "speed" in parts and hasattr(os, "wait4"):
        runs.append(speed.processes(data))
    elif "speed" in parts:
        click.echo("Skipping speed: this platform does not report a child's CPU time.")
    for run in runs:
        for title, name, figure in run:
            click.echo(f"{title:48}{name:24}{figure}")


if __name__ == "__main__":
    main()
