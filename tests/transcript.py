"""Made-up Claude Code transcripts."""

import json
import os
import re
import uuid
from pathlib import Path

GOTCHA = "Gotcha: [bash] Symptom: read exits silently under set -e -- Fix: guard it with [[ -t 0 ]]"


class Transcript:
    """Each method adds records to a file in the folder where the client would keep it."""

    def __init__(self, repo, session=None, time="2026-04-12T09:22:12Z", branch="main"):
        self.session = session or str(uuid.uuid4())
        self.cwd = str(repo.path)
        self.common = {
            "sessionId": self.session,
            "cwd": self.cwd,
            "timestamp": time,
            "gitBranch": branch,
        }
        folder = Path(
            os.environ["CLAUDE_CONFIG_DIR"], "projects", re.sub(r"[^A-Za-z0-9]", "-", self.cwd)
        )
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"{self.session}.jsonl"
        self.path.touch()

    def __str__(self):
        return str(self.path)

    def raw(self, line):
        with self.path.open("ab") as file:
            file.write(line + b"\n")
        return self

    def record(self, type, **fields):
        record = {"type": type, "uuid": str(uuid.uuid4()), **self.common, **fields}
        return self.raw(json.dumps(record).encode())

    def user(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def say(self, text, **fields):
        message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
        return self.record("assistant", message=message, **fields)

    def tool(self, name, given, output="", failed=False, **fields):
        call = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": given}
        self.record("assistant", message={"role": "assistant", "content": [call]})
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": output}
        return self.user([result | {"is_error": failed}], **fields)

    def bash(self, command, output="", failed=False, **fields):
        return self.tool("Bash", {"command": command}, output, failed, **fields)

    def edit(self, name):
        return self.tool("Edit", {"file_path": f"{self.cwd}/{name}"}, "updated")

    def inject(self, text):
        attachment = {"type": "hook_additional_context", "content": [text]}
        return self.record("attachment", attachment=attachment)

    def payload(self):
        return {"session_id": self.session, "transcript_path": self.path}
