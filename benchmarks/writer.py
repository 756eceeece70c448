"""What the digest keeps of the labelled sessions, and how good a model's logs from it are.

    python benchmarks/writer.py DATA FOLDER [--show]

This writes each real request to FOLDER/NAME.request.md. Where a model's answer lies beside it as
NAME.reply.md, that is replayed through the `api` writer and a loopback API, and the log is scored.
"""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from extraction import GROUPS, catches, labelled, report, score
from sandbox import sandbox

from passdown import Memory
from passdown.base.project import find
from passdown.capture import model_free, model_job
from passdown.capture.model_calls import ModelCalls

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))


def replay(job, reply):
    from loopback import Loopback, message

    api = Loopback(lambda request: message(reply))
    os.environ.update(ANTHROPIC_BASE_URL=api.url, ANTHROPIC_API_KEY="made-up", NO_PROXY="127.0.0.1")
    (result,) = ModelCalls(job.project, "api", [job]).run(1)
    api.shutdown()
    if result.error:
        print(f"  {result.error}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print each entry and each miss")
    given = parser.parse_args()
    given.folder.mkdir(exist_ok=True)
    sent, scores = Counter(), Counter()
    for path, label in labelled(given.data):
        with sandbox() as folder:
            model_free.capture(find(folder), str(path))
            job = model_job.prepare(find(folder), str(path))
            text = "\n".join([job.system(), *map(job.prompt, range(len(job.parts)))])
            name = given.folder / path.stem[:8]
            name.with_suffix(".request.md").write_text(text, "utf-8")
            kept = [catches(text, item) for group in GROUPS for item in label[group]]
            sent.update(
                items=len(kept), kept=sum(kept), bytes=len(text.encode()), of=path.stat().st_size
            )
            if (reply := name.with_suffix(".reply.md")).exists():
                replay(job, reply.read_text("utf-8"))
                scores += score(Memory(folder).entries(), label, given.show)
    print(f"The text sent keeps {sent['kept']} of {sent['items']} labelled items", end=" ")
    print(f"in {sent['bytes'] / sent['of']:.1%} of the transcripts' bytes.")
    if scores:
        report(scores)


if __name__ == "__main__":
    main()
