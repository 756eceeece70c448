import json

from agent_sessions import STEPS
from other_agents import (
    cline,
    save,
)
from transcript import GOTCHA

from passdown.agents.transcripts import open_session


def test_cline_hears_the_user_and_not_its_rules_or_mentioned_files(repo):
    repo.write(".clinerules/passdown.md", GOTCHA)
    path = cline(repo.path, [("user", "see @a"), ("say", GOTCHA)])
    turns = json.loads(path.read_text())
    turns[0]["content"][0]["text"] += "\n<file_content>\nDecision: In a file\n</file_content>"
    answer = "The user has provided feedback.\n<feedback>\nDecision: Typed\n</feedback>"
    turns.append({"role": "user", "content": f"[attempt_completion] Result:\n{answer}"})
    repo.run("capture", save(path, turns))
    assert repo.texts() == ["Typed"]
    assert f"Name {path}" in repo.run("capture", path.parent, code=1)


def test_cline_with_several_folders_belongs_to_the_primary_one(repo):
    path = cline("Primary: shop", STEPS)
    roots = f"# Workspace Roots\\n- web: /web\\n- shop: {repo.path} (git)\\n\\n# Current"
    path.write_text(path.read_text().replace("# Current", roots))
    assert open_session(str(path)).cwd == str(repo.path)
