"""Dates as people write them in front matter, titles and file names."""

import re
from datetime import UTC, datetime

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]*\.?"
_FORMS = (
    r"(?P<y>\d{4})[-/._‐-―](?P<m>\d\d?)[-/._‐-―](?P<d>\d\d?)(?:\.(?P<t>\d{6}))?",
    r"(?P<y>20\d\d)(?P<m>\d\d)(?P<d>\d\d)",
    rf"(?P<d>\d\d?)(?:st|nd|rd|th)?[ .-]+{_MONTH},?[ -](?P<y>\d{{4}})",
    rf"{_MONTH} (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{{4}})",
    # 01/02/2026 could be either month, so only a day above 12 settles the order.
    r"(?P<d>1[3-9]|[23]\d)[/.-](?P<m>\d\d?)[/.-](?P<y>\d{4})",
    r"(?P<m>\d\d?)[/.-](?P<d>1[3-9]|[23]\d)[/.-](?P<y>\d{4})",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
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


def sortable(moment: datetime) -> str:
    """UTC. A time without a zone is taken as it stands, so that every clone orders logs alike."""
    return (moment.astimezone(UTC) if moment.tzinfo else moment).strftime("%Y-%m-%dT%H:%M:%S")
