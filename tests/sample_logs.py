"""Logs, and pieces of logs, that several tests read."""

from hypothesis import strategies as st

WHOLE_LOG = """Here it is.

# Session Log

Outcome: done -- Evidence: 12 tests pass

## Summary

Uploads now stream.

## Decisions

- Decision: Stream in parts -- Rationale: the proxy's limit

## Gotchas Discovered

- [nginx] Symptom: 413 -- Fix: smaller parts

## Open Questions

- Is production the same?

## Next Steps

- Resume uploads

## Key Context

- Staging has its own proxy

## Process Notes

- Reproduce first

Anything else?
"""


SYNTAX = [
    *(
        "\n",
        "\n\n",
        " ",
        "    ",
        "\t",
        "#",
        "## Decisions",
        "- ",
        "1. ",
        "---",
        "===",
        "```",
        "~~~",
    ),
    *("<!--", "-->", " -- ", " — ", "Fix:", "Rationale: ", "Decision: ", "Symptom: ", ". ", "**"),
    *("Replaces: d-3hq8v2mk", "[bash] ", "[x] ", "(unconfirmed)", "<br>", "&#10;", "&", "|", "\\"),
    *("<<<<<<< HEAD", "None.", "Summary", "word", "`", "_", "<!-- g-7k2m9qxa -->", "• ", "缓存"),
]


PIECES = [
    *SYNTAX,
    *(
        "---\n",
        "format: 1\n",
        "started: ",
        "date: ",
        "description: x\n",
        "2026-02-30",
        "0001-01-01",
    ),
    *(
        "\n# ",
        "\n## Gotchas\n",
        "\n### Fix\n",
        "\n### Symptom\n",
        "\n- ",
        "| a | b |\n|-|-|\n",
        "\r",
    ),
    *("Session Log", "Outcome: done", "Resolves: q-1", "&a *a", "[", "{", "\0", "\ud800", "9" * 30),
    *('"', "AND", "NEAR(", "^", "*", ":", "%", "'", "é", "ß", "İ", "\u0301", "Error: x failed"),
]


any_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map("".join)


def log(repo, name, *lines, **meta):
    head = "".join(f'{key}: "{value}"\n' for key, value in meta.items())
    body = "".join(f"- {line}\n" for line in lines)
    repo.write(f"memory/log/{name}.md", f"---\nformat: 1\n{head}---\n\n## Key Context\n\n{body}")
