"""Adding guards, and trying calls against them."""

TOKEN = "ghp_" + "a1" * 18


def add(repo, pattern, *options, reason="It drops the database", kind="--command"):
    return repo.json("guard", "add", kind, pattern, "--reason", reason, *options)["guards"][0]["id"]


def bash(repo, command, **payload):
    return repo.hook("PreToolUse", tool_name="Bash", tool_input={"command": command}, **payload)


def write(repo, path, tool="Write", **payload):
    return repo.hook("PreToolUse", tool_name=tool, tool_input={"file_path": path}, **payload)


def decision(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecision", "")


def reason(answer):
    return answer["hookSpecificOutput"]["permissionDecisionReason"]
