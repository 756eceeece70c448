from passdown.base import memo


def test_a_result_is_kept_until_there_are_too_many(monkeypatch):
    monkeypatch.setattr(memo, "MOST", 2)
    asked = []
    upper = memo.memoised(lambda text: asked.append(text) or text.upper())
    assert "".join(map(upper, "ababca")) == "ABABCA"
    assert asked == [*"abca"]
