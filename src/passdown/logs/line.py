"""One entry as one line. Logs and an agent's stated lines share this grammar."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from passdown.base.entry import KINDS, LINKS, Entry

ID = r"[sdgqncpb]-[0-9a-z]{8}"
UNCONFIRMED = "(unconfirmed)"
DETAIL_LABELS = {"decision": "Rationale", "gotcha": "Fix"}

_KINDS = {
    "decision": "decision",
    "gotcha": "gotcha",
    "open question": "question",
    "next": "next",
    "next step": "next",
    "next steps": "next",
    "key context": "context",
    "process note": "process",
}
_DETAILS = "rationale|fix|answer|detail|reason|why|solution|workaround|evidence"
_LINKS = "|".join(LINKS)
_COLON = r"[*_]{0,2} ?[:：](?:[*_]{1,2}(?=\s|$))?"
_LABEL = re.compile(
    rf"[*_]{{0,2}}(?P<label>{'|'.join(_KINDS)}|outcome|{_LINKS}){_COLON}\s*", re.IGNORECASE
)
_SYMPTOM = re.compile(rf"[*_]{{0,2}}(?:symptom|problem){_COLON}\s*", re.IGNORECASE)
_TAGS = re.compile(r"(?:\*\*|`)?\[([\w.+#/-]+(?:, ?[\w.+#/-]+){0,19})\](?:\*\*|`)?(?:\s+|$)")
_FIELD = re.compile(
    rf"(?:(?<!\s)\s*(?:--|[—–―→]|(?<=\s)-)\s*|(?<=[.;])\s+|\n\s*(?:[-*] )?)"
    rf"[*_]{{0,2}}(?P<label>{_DETAILS}|{_LINKS}){_COLON}\s*",
    re.IGNORECASE,
)
_A_COLON = re.compile(":")
_NOTHING = re.compile(r"\W*(?:(?:none|n/?a|tbd|todo|nothing)(?: yet)?\W*)?", re.IGNORECASE)
_COMMENT = re.compile(rf"<!--\s*({ID})((?: [^\s<>]+)*?)\s*-->")


def labelled(line: str) -> str:
    """The label that opens a line, in lower case, or nothing."""
    match = _LABEL.match(line)
    return match["label"].lower() if match else ""


def has_id(text: str) -> bool:
    return bool(_COMMENT.search(text))


def says_nothing(text: str) -> bool:
    """Whether it is only a word such as "None.", which stands where there is no entry."""
    return bool(_NOTHING.fullmatch(text[:40]))


def fields(line: str) -> tuple[str, str, list[tuple[str, str]]]:
    """Split `text -- Fix: detail -- Replaces: id` into its text, detail and links."""
    marks = list(_marks(line))
    text, detail, links = line[: marks[0].start()] if marks else line, None, []
    for mark, end in zip(marks, [*(m.start() for m in marks[1:]), len(line)], strict=False):
        label, value = mark["label"].lower(), line[mark.end() : end]
        if label in LINKS and (ids := _ids(value)):
            links += [(label, target) for target in ids]
        elif detail is not None:
            detail += line[mark.start() : end]
        elif label in LINKS:
            text += line[mark.start() : end]
        else:
            detail = value
    return text.strip(), (detail or "").strip(), links


def _marks(line: str) -> Iterator[re.Match[str]]:
    """Where fields open. Looking only just before colons is many times faster than all over."""
    end = 0
    for colon in _A_COLON.finditer(line.replace("：", ":")):
        if mark := _FIELD.search(line, max(end, colon.start() - 40), colon.end() + 3):
            mark = _FIELD.match(line, mark.start()) or mark
            end = mark.end()
            yield mark


def _ids(value: str) -> list[str]:
    found = re.findall(r"[^\s,.`*_\[\]]+", value.lower())
    return found if all(re.fullmatch(r"[sdgqncpb]-[0-9a-z]{2,8}", word) for word in found) else []


def link_text(link: str, target: str) -> str:
    """The text of an entry that exists only to carry a link."""
    return f"{link.capitalize()} {target}"


def only_links(entry: Entry) -> bool:
    """Whether an entry was written as `Resolves: <id>` or the like, with no text of its own."""
    return bool(entry.links) and entry.text == link_text(*entry.links[0])


def parse(line: str, kind: str = "") -> Entry:
    """Read an item without its bullet. Its own label outranks `kind`, its section's."""
    entry = Entry()
    if comment := _COMMENT.search(line):
        _read_comment(comment, entry)
        line = f"{line[: comment.start()].rstrip()} {line[comment.end() :].strip()}"
    line = line.strip()
    if line.lower().startswith(UNCONFIRMED):
        entry.confirmed, line = False, line[len(UNCONFIRMED) :].lstrip()
    line = _take_tags(line, entry)
    if (label := _LABEL.match(line)) and (name := label["label"].lower()) in _KINDS:
        kind, line = _KINDS[name], _take_tags(line[label.end() :], entry)
    if symptom := _SYMPTOM.match(line):
        line = line[symptom.end() :]
        kind = "gotcha" if "symptom" in symptom[0].lower() else kind
    entry.kind = kind or next((k for k in KINDS if k[0] == entry.id[:1]), "context")
    entry.text, entry.detail, entry.links = fields(line)
    if (name := labelled(entry.text)) in LINKS and (ids := _ids(entry.text.partition(":")[2])):
        entry.text = link_text(name, ids[0])
        entry.links = [(name, target) for target in ids] + entry.links
    if comment:
        entry.text, entry.detail = _unescape(entry.text), _unescape(entry.detail)
    return entry


def _take_tags(line: str, entry: Entry) -> str:
    while (match := _TAGS.match(line)) and match[1] not in ("x", "X") and line[match.end() :]:
        entry.tags += re.split(r"[, ]+", match[1])
        line = line[match.end() :]
    return line


def _read_comment(comment: re.Match[str], entry: Entry) -> None:
    entry.id = comment[1]
    notes = dict(word.partition("=")[::2] for word in comment[2].split())
    entry.pinned = "pin" in notes
    entry.origin, entry.source = notes.get("by", ""), unquote(notes.get("src", ""))
    entry.noted = notes.get("at", "")
    entry.branch = unquote(notes.get("branch", ""))
    entry.files = [unquote(name) for name in notes.get("files", "").split(",") if name]


def tag(name: str) -> str:
    """A tag as the grammar can hold it."""
    name = re.sub(r"[^\w.+#/-]+", "-", name.strip()).strip("-")
    return f"{name}-tag" if name in ("x", "X") else name  # [x] is a ticked box


def render(entry: Entry) -> str:
    """The line for an entry, without a bullet. `parse` gives the same entry back."""
    links, text = list(entry.links), _escape(entry.text)
    label = DETAIL_LABELS.get(entry.kind, "Detail")
    if only_links(entry):
        link, target = links.pop(0)
        text, label = f"{link.capitalize()}: {target}", "Answer" if link == "resolves" else "Reason"
    parts = [
        "" if entry.confirmed else UNCONFIRMED,
        "Decision:" if entry.kind == "decision" else "",
        *(f"[{name}]" for name in entry.tags),
        "Symptom:" if entry.kind == "gotcha" else "",
        text,
        entry.detail and f"-- {label}: {_escape(entry.detail, opens_line=False)}",
        *(f"-- {link.capitalize()}: {target}" for link, target in links),
        f"<!-- {entry.id}",
        "pin" if entry.pinned else "",
        entry.origin and f"by={entry.origin}",
        entry.source and f"src={_quote(entry.source)}",
        entry.noted and f"at={entry.noted}",
        entry.branch and f"branch={_quote(entry.branch)}",
        f"files={','.join(map(_quote, entry.files))}" if entry.files else "",
        "-->",
    ]
    return " ".join(filter(None, parts))


def _quote(value: str) -> str:
    return quote(value, safe="/:@+", errors="replace").replace("--", "-%2D")


def _escape(text: str, *, opens_line: bool = True) -> str:
    """Write what would read as syntax as HTML references, which markdown shows unchanged."""
    text = text.replace("&#", "&#38;#").replace("<br>", "&#60;br>").replace("<!--", "&#60;!--")
    text = text.replace("\n", "<br>")
    block = re.match(r"[#>|<+=~•◦▪·–—-]|[*_]{1,3}(?!\w)|```|\d+[.)](?!\d)|\[|\(unc", text, re.I)
    syntax = block or _LABEL.match(text) or _SYMPTOM.match(text) or _TAGS.match(text)
    if opens_line and syntax:
        text = f"&#{ord(text[0])};{text[1:]}"
    while _FIELD.search(text):  # a reference ends in a semicolon, which may open another field
        text = _FIELD.sub(lambda m: m[0].replace(":", "&#58;").replace("：", "&#65306;"), text)
    return text


def _unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        return chr(code) if (code := int(match[1])) < 0x110000 and chr(code).isprintable() else ""

    text = text.replace("<br>", "\n") if "<" in text else text
    return re.sub(r"&#(\d{1,7});", character, text) if "&" in text else text
