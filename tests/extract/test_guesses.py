from transcript import Transcript


def test_rules_pair_an_error_with_its_cause_and_fix(repo):
    session = Transcript(repo).user("The problem is that `x.y` fails because of me")
    session.bash("make", "Exit code 2\nld: error: cannot find -lssl", failed=True)
    session.say("I see! The linker cannot find `libssl` because it isn't installed. Let me check.")
    session.say("The fix is to install `libssl-dev` before the linker runs.")
    repo.run("capture", session)
    (entry,) = repo.json("list", "--kind", "gotcha")
    assert entry["text"].startswith("`ld: error: cannot find -lssl` — The linker")
    assert entry["detail"] == "Install `libssl-dev` before the linker runs."
    assert not entry["confirmed"] and "- (unconfirmed) Symptom:" in repo.logs()[0].read_text()


def test_no_guess_is_made_about_an_error_that_was_stated(repo):
    session = Transcript(repo).bash("run", "KeyError: 'amount'", failed=True)
    session.say("The file starts with a mark, so the first column isn't named `amount`.")
    repo.run("capture", session.say("Gotcha: `KeyError: 'amount'` at once -- Fix: use utf-8-sig"))
    assert len(repo.texts()) == 1
