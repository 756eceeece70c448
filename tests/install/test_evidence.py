"""`doctor` and the status line say ok only if the agent has run a hook, and still would."""

import json
import os
import subprocess

import pytest
from guarding import add, bash, decision
from repo import CLI
from transcript import Transcript

from passdown.agents import AGENTS


def finding(repo, check="hooks", code=0):
    (found,) = [f for f in repo.json("doctor", code=code) if f["check"] == check]
    return found["level"], f"{found['fact']} {found['remedy']}"


def health(repo, session=""):
    sent = json.dumps({"session_id": session}).encode()
    said = subprocess.check_output([*CLI, "statusline", "--json"], input=sent, cwd=repo.path)
    return json.loads(said)["capture"]


def test_ok_takes_a_real_session_and_ends_with_one_that_ran_no_hook(enabled):
    assert finding(enabled)[0] == "warning" and health(enabled) == "unconfirmed"
    session = Transcript(enabled).say("Hello")
    enabled.hook("Stop", **session.payload())
    os.utime(session.path, (later := session.path.stat().st_mtime + 60, later))
    assert finding(enabled)[0] == health(enabled) == "ok"
    assert health(enabled, "another") == "unconfirmed"
    os.utime(Transcript(enabled).say("No hook ran here").path, (later + 60,) * 2)
    level, said = finding(enabled)
    assert level == "warning" and "no hook is known to have run" in said


def test_an_agent_with_another_state_folder_keeps_its_guards_and_doctor_names_it(enabled, home):
    add(enabled, "make wipe")
    enabled.note("decision", "Use arq")
    enabled.hook("SessionStart")
    desktop = {"XDG_STATE_HOME": str(home / "other")}
    assert "Use arq" in enabled.context(env=desktop)
    assert decision(bash(enabled, "make wipe", env=desktop)) == "deny"
    level, said = finding(enabled, code=1)
    assert level == "fault" and "XDG_STATE_HOME" in said and str(home / "other") in said
    enabled.hook("SessionStart", env={"XDG_CONFIG_HOME": str(home / "other")})
    assert "XDG_CONFIG_HOME" in finding(enabled)[1]


@pytest.mark.parametrize(
    ("agent", "place", "text"),
    [
        ("claude", ".claude/settings.json", '\ufeff{"disableAllHooks": true}'),
        ("claude", "/claude-code/managed-settings.d/9.json", '{"allowManagedHooksOnly": true}'),
        ("gemini", "~settings.json", '{\n// off\n"hooksConfig": {"enabled": false}}'),
        ("gemini", "/gemini-cli/settings.json", '{"hooksConfig": {"disabled": ["x -m passdown"]}}'),
        ("codex", "~config.toml", "[features]\nhooks = false"),
        ("codex", "/codex/requirements.toml", "allow_managed_hooks_only = true"),
    ],
)
def test_a_setting_that_turns_hooks_off_is_a_fault(repo, agent, place, text):
    repo.run("init", "--agent", agent)
    starts = {"/": os.environ["PASSDOWN_ETC"] + "/", "~": AGENTS[agent].home() + "/", ".": "."}
    path = repo.write(starts[place[0]] + place[1:], text)
    level, said = finding(repo, code=1)
    assert level == "fault" and path.name in said and health(repo) == "errors"


def test_a_higher_setting_turns_hooks_on_again(enabled):
    enabled.write(AGENTS["claude"].user_settings(), '{"disableAllHooks": true}')
    enabled.write(".claude/settings.json", '{"disableAllHooks": false}')
    enabled.hook("SessionStart")
    assert health(enabled) == "ok"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no gate")
def test_doctor_says_whether_the_gate_is_in_use(enabled):
    assert finding(enabled, "gate")[0] == "ok"
    path = enabled.path / ".claude/settings.local.json"
    path.write_text(path.read_text().replace("/run.py", "/gone.py"))
    level, said = finding(enabled, "gate")
    assert level == "warning" and "not in use" in said
