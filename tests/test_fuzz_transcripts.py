"""Whatever a transcript holds, capture writes a log that reads back, or refuses it clearly."""

import json
import shutil

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mutations import damage, mutate
from other_agents import WRITERS
from test_agents import STEPS
from transcript import GOTCHA, Transcript

from passdown.capture import plain
from passdown.errors import PassdownError
from passdown.logs import reader
from passdown.transcripts import find


def claude(repo):
    made = Transcript(repo, "s1").user("fix it").inject("Notes").bash("make", "Error 2", True)
    made.record("queue-operation", operation="enqueue", content="and this")
    made.record("queue-operation", operation="remove").record("ai-title", aiTitle="Title")
    made.tool("AskUserQuestion", {}, '"Which of the queues?"="arq"').edit("a.py")
    return made.bash("git commit", "[main 1317fbc] Fix").say(GOTCHA).path


def test_capture_survives(repo):
    project, sound = repo.project, []
    for path in (claude(repo), *(write(repo.path, STEPS) for write in WRITERS)):
        lines, text = path.suffix == ".jsonl", path.read_text()
        value = [json.loads(line) for line in text.splitlines()] if lines else json.loads(text)
        sound.append((path, lines, value))

    @settings(max_examples=settings().max_examples // 2, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def check(data):
        for folder in (project.state(), repo.path / "memory"):
            shutil.rmtree(folder, ignore_errors=True)
        for other, _, _ in sound:
            other.unlink(missing_ok=True)
        path, lines, value = data.draw(st.sampled_from(sound))
        value = mutate(data, value)
        text = "\n".join(map(json.dumps, value)) if lines else json.dumps(value, indent=1)
        path.write_bytes(damage(data, text.encode()))
        project.owns(find.folder_named_in(str(path)))
        plain.uncaptured(project)
        try:
            first = plain.capture(project, str(path))
        except PassdownError as error:
            assert str(path) in str(error) and not repo.logs()
            return
        stored = [entry for log in repo.logs() for entry in reader.parse(log.read_text()).entries]
        assert {entry.id for entry in stored} == {entry.id for entry in first.added}
        with path.open("ab") as file:
            file.write(b"\n")
        assert plain.capture(project, str(path)).added == []

    check()
