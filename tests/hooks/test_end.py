from transcript import GOTCHA, Transcript


def test_stop_captures_only_a_whole_log(enabled):
    session = Transcript(enabled).say(GOTCHA)
    enabled.hook("Stop", last_assistant_message=GOTCHA, **session.payload())
    enabled.settle()
    assert enabled.logs() == []
    enabled.hook("Stop", last_assistant_message="# Session Log\n", **session.payload())
    enabled.settle()
    assert len(enabled.logs()) == 1


def test_a_transcript_is_found_by_session_id_or_not_at_all(enabled):
    session = Transcript(enabled).say(GOTCHA)
    for name in ("nowhere", session.session):
        assert enabled.hook("PreCompact", session_id=name, transcript_path="/gone/a/b.jsonl") == {}
    enabled.settle()
    assert len(enabled.logs()) == 1 and "systemMessage" not in enabled.hook("SessionStart")
