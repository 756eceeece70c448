"""Dates as people write them in front matter, titles and file names."""

import re
from datetime import UTC, datetime

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]*\.?"
_FORMS = (
    r"(?P<y>\d{4})[-/._‐-―](?P<m>\d\d?)[-/._‐-―](?P<d>\d\d?)(?:\.(?P<t>\d{6}))?",
    r"(?P<y>\d{4})[年년] ?(?P<m>\d\d?)[月월] ?(?P<d>\d\d?)[日일]",
    r"(?P<y>20\d\d)(?P<m>\d\d)(?P<d>\d\d)",
    rf"(?P<d>\d\d?)(?:st|nd|rd|th)?[ .-]+{_MONTH},?[ -](?P<y>\d{{4}})",
    rf"{_MONTH} (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{{4}})",
    # 01/02/2026 could be either month, so only a day above 12 settles the order.
    r"(?P<d>1[3-9]|[23]\d)[/.-](?P<m>\d\d?)[/.-](?P<y>\d{4})",
    r"(?P<m>\d\d?)[/.-](?P<d>1[3-9]|[23]\d)[/.-](?P<y>\d{4})",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
)
_ANY = "|".join(re.sub(r"\(\?P<\w>", "(?:", form) for form in _FORMS)
_DATE = rf"(?<!\d)(?i:{_ANY})(?:[T ]\d\d?:\d\d(?::\d\d)?Z?)?(?!\d)"
# A date says when something was written only where it stands apart from the sentence.
_STAMPS = (
    rf"^[\W_]{{0,6}}({_DATE})(?![*_]* [a-z]|[\w`])",
    rf"[(\[（](?:[^\W\d]+ed:? )?({_DATE})(?:[,;][^()]*)?[)\]）][\W_]*$",
    rf"(?:\s[-–—|·]+\s|[—,] ?)({_DATE})(?:[\W_]*$|\s[-–—|·]+\s)",
    rf"(?i:\b(?:session|log|notes?|date|updated|added)(?: #?\d+| of| from| for)?)"
    rf"[\W_]{{1,6}}({_DATE})(?! [a-z])",
)


def find(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text.strip())
        return moment if 1970 < moment.year < 9999 else None
    except ValueError:
        pass
    for form in _FORMS:
        if match := re.search(rf"(?<!\d){form}(?!\d)", text.lower()):
            month = _MONTHS.index(match["m"]) + 1 if match["m"] in _MONTHS else int(match["m"])
            clock = map(int, re.findall("..", match.groupdict().get("t") or ""))
            try:
                return datetime(int(match["y"]), month, int(match["d"]), *clock)  # type: ignore[arg-type]
            except ValueError:
                continue
    return None


def stamp(title: str) -> datetime | None:
    """The date that a heading or an item is stamped with, as against one that it talks about."""
    if not re.search(r"\d{4}", title := title[:400]):
        return None
    match = next(filter(None, (re.search(form, title) for form in _STAMPS)), None)
    return find(match[1]) if match else None


def opens(line: str) -> bool:
    """Whether a line opens with a date, as in a diary."""
    return bool(re.match(_STAMPS[0], line))


def without_stamp(title: str) -> str:
    """The title without a date that opens it."""
    match = re.match(_STAMPS[0], title)
    return title[match.end() :].lstrip(" ])*:：|·–—-") if match else title


def sortable(moment: datetime) -> str:
    """UTC. A time without a zone is taken as it stands, so that every clone orders logs alike."""
    return (moment.astimezone(UTC) if moment.tzinfo else moment).strftime("%Y-%m-%dT%H:%M:%S")
