"""Links to the ids that version 0.1.0 minted. The ids here come from running that version."""

import pytest

DECISIONS = (
    "# Decisions\n\n## Choose a queue for the jobs\n\n- Use arq\n- It is async\n\n"
    "## Questions\n\nWho is on call?\n\n**Who pays?**\n"
)
ADR = "# Queue\n\n## Decision Drivers\n\n- Small\n\n## Decision Outcome\n\nUse arq.\n"
RUSSIAN = "- Сборка падает без кэша, очистите папку и запустите снова\n".encode("cp1251")


@pytest.mark.parametrize(
    ("name", "text", "link", "status"),
    [
        ("decisions.md", DECISIONS, "Retires: d-8wkb9tst", "retired"),
        ("decisions.md", DECISIONS, "Replaces: d-v2v00gbx", "replaced"),
        ("decisions.md", DECISIONS, "Resolves: q-knp2tetx", "resolved"),
        ("adr/7.md", ADR, "Retires: d-qjxerpz6", "retired"),
        ("adr/7.md", ADR, "Replaces: d-qjxe", "replaced"),
        ("adr/7.md", ADR, "Retires: d-zj99cr9x", "current"),  # only one of its drivers
        ("gotchas.md", RUSSIAN, "Retires: g-9vkew1nv", "retired"),
    ],
)
def test_a_link_reaches_the_entry_that_now_holds_the_text(repo, name, text, link, status):
    note = repo.write(f"memory/{name}", text)
    log = f"---\nformat: 1\n---\n## Key Context\n\n- {link} <!-- c-00000001 -->\n"
    repo.write("memory/log/2099-01-01.md", log)
    for _ in range(2):
        shown = repo.json("show", link.split()[1])
        assert (shown["status"], shown["path"]) == (status, f"memory/{name}")
        assert "c-00000001" in repo.run("show", shown["id"])
        note.write_bytes(note.read_bytes() + b"\n")
