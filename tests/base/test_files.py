import codecs
import json

import pytest
from transcript import GOTCHA, Transcript

LOG = """---
format: 1
session: "s1"
started: "2026-04-12T09:22:12+02:00"
---

# Session Log -- 2026-04-12

## Decisions

- Decision: Café hours -- Rationale: naïve <!-- d-3hq8v2mk -->

## Gotchas Discovered

- [bash] Symptom: it exits -- Fix: guard it
"""


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
}


TYPED = {
    "cr": lambda text: text.replace("\n", "\r"),
    "upper case": lambda text: text.replace("Gotchas Discovered", "GOTCHAS DISCOVERED:").replace(
        "Fix", "FIX"
    ),
    "lower case": lambda text: text.replace("## Decisions", "### decisions").replace(
        "Decision:", "decision:"
    ),
    "em dash": lambda text: text.replace(" -- ", "—"),
    "en dash": lambda text: text.replace(" -- ", " – "),
    "star bullets": lambda text: text.replace("\n- ", "\n* "),
    "no-break spaces": lambda text: text.replace("\n- ", "\n-\xa0").replace("## ", "##\xa0"),
    "bold headings": lambda text: text.replace("## Gotchas Discovered", "**Gotchas Discovered**"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "double spacing": lambda text: text.replace("\n", "\n\n"),
    "a title on top": lambda text: f"# My notes\n\n{text}",
    "another date": lambda text: text.replace('"2026-04-12T09:22:12+02:00"', "12 April 2026"),
}


FORMS = SAVED | {
    name: lambda text, typed=typed: typed(text).encode() for name, typed in TYPED.items()
}


@pytest.mark.parametrize("form", FORMS)
def test_logs(repo, form):
    repo.write("memory/log/x.md", FORMS[form](LOG))
    found = [e for e in repo.json("list") if e["text"] != "My notes"]
    assert [(e["kind"], e["text"], e["detail"], e["date"], e["session"]) for e in found] == [
        ("gotcha", "it exits", "guard it", "2026-04-12", "s1"),
        ("decision", "Café hours", "naïve", "2026-04-12", "s1"),
    ]


@pytest.mark.parametrize("form", SAVED)
def test_a_log_is_added_to_in_its_own_encoding(repo, form):
    path = repo.write("memory/log/2026-04-12.092212.md", before := SAVED[form](LOG))
    repo.run("capture", Transcript(repo, "s1").say("Next: déjà vu"))
    assert len(repo.logs()) == 1 and path.read_bytes()[:40] == before[:40]
    assert sorted(repo.texts()) == ["Café hours", "déjà vu", "it exits"]


@pytest.mark.parametrize("form", SAVED)
def test_transcripts_and_settings(repo, form):
    session = Transcript(repo).say(GOTCHA)
    session.path.write_bytes(SAVED[form](session.path.read_text()))
    repo.write(".passdown.toml", SAVED[form]('# café\nMemory = "notes"\n'))
    repo.write(".claude/settings.local.json", SAVED[form](json.dumps({"model": "x"}, indent=2)))
    repo.run("init", "--yes")
    assert repo.json("search", "silently")[0]["path"] == "notes/log/2026-04-12.092212.md"
