"""Finding the records among a note's headings.

A heading is a record, a topic with records below it, or neither. One heading seldom shows which,
so it is judged with its siblings: what repeats is the record, and the odd one out is context.
"""

from collections import Counter
from dataclasses import dataclass, replace

from passdown.base.entry import Entry
from passdown.logs import dates
from passdown.logs import line as grammar
from passdown.logs.foreign import blocks, headings, record
from passdown.logs.foreign.fields import PROBLEMS, Field, Labels
from passdown.logs.outline import Section, is_bare_heading

_HEADED = ("gotcha", "decision", "question")  # the kinds whose records may have a heading
_CLAIM = 4  # words from which a title is likelier a statement than a topic


@dataclass
class _Unit:
    """A section, and what it shows by itself."""

    section: Section
    fields: list[Field]
    roles: Counter[str]
    named: str  # the kind that it names a list of

    @property
    def title(self) -> str:
        return self.section.title

    def has(self, *roles: str) -> bool:
        return any(self.roles[role] for role in roles)

    @property
    def repeats(self) -> bool:
        """Whether its fields begin again, and so belong to several records."""
        return any(self.roles[role] > 1 for role in ("symptom", "problem", "choice"))


class Walk:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    def note(self, section: Section, kind: str) -> list[Entry]:
        """The entries of a whole note. `kind` is what its name or its title names a list of."""
        unit = self._unit(section)
        if not unit.fields or headings.is_placeholder(unit.title) or self._is_template(unit):
            return self.aside(section)
        series = sum(self._is_marked(self._unit(child)) for child in self._topics(section)) > 1
        if not (kind and series) and (own := self._own_kind(unit, kind)):
            return [self._record(unit, own)]
        return self.topic(section, kind, prose=False)

    def _unit(self, section: Section) -> _Unit:
        fields = self._labels.of_section(section)
        roles = Counter(field.role for field in fields if field.role)
        return _Unit(section, fields, roles, headings.list_kind(section.title))

    def _topics(self, section: Section) -> list[Section]:
        """The subsections that are not fields."""
        return [child for child in section.children if not self._labels.role(child.title)]

    def _is_template(self, unit: _Unit) -> bool:
        values = [f.text for f in unit.fields if f.role not in ("", "other") and f.text]
        return sum(map(headings.is_placeholder, values)) * 2 > len(values)

    def _own_kind(self, unit: _Unit, around: str, alike: bool = False) -> str:
        """The kind that a section's label or fields show it to be one record of."""
        label, children = headings.label_kind(unit.title), unit.section.children
        lists = [(kind, child) for child in children if (kind := headings.list_kind(child.title))]
        if any(grammar.has_id(b.text) for s in unit.section.walk() for b in s.blocks):
            return ""
        if label == "decision":
            return label
        if unit.repeats and not label:
            return ""
        decides = unit.has("choice") and unit.has("grounds", "context", "status")
        if decides and around != "gotcha" and not any(kind == "decision" for kind, _ in lists):
            headed = any(headings.role(child.title) == "choice" for child in children)
            return "decision" if headed or not self._topics(unit.section) else ""
        if any(kind != "gotcha" or child.children for kind, child in lists):
            return ""
        if unit.has("fix") and unit.has(*PROBLEMS) and around != "decision":
            # A proposal has a problem and a solution too.
            told = alike or around == "gotcha" or headings.tells_of_trouble(unit.title)
            if told or label or unit.has("symptom", "cause"):
                return "gotcha"
        return "" if lists else label

    def _is_marked(self, unit: _Unit) -> bool:
        """Whether it has the fields or the number of a record."""
        return headings.is_numbered(unit.title) or self._has_fields(unit)

    def _has_fields(self, unit: _Unit) -> bool:
        telling = unit.has(*PROBLEMS, "fix", "lesson", "choice", "grounds")
        return (telling or len(unit.roles) > 1) and not unit.repeats

    def topic(self, section: Section, kind: str, prose: bool) -> list[Entry]:
        units = [self._unit(child) for child in _gathered(section.children)]
        below: list[Entry] = []
        headed = 0
        for unit, (its_kind, is_record) in zip(units, self._judged(units, kind), strict=True):
            if its_kind is None:
                below += self.aside(unit.section)
            elif is_record:
                below.append(self._record(unit, its_kind))
                headed += its_kind == kind
            else:
                below += self.topic(unit.section, its_kind, prose=bool(unit.named))
        own = self._labels.blocks(section)
        # Above records with headings, a list is a preface.
        preface = headed > 1 and section.level < 2 and kind in _HEADED
        prose = prose and not units
        found = blocks.records(own, "" if preface else kind, self._labels, _prefix(section), prose)
        return _placed(section, found + below)

    def _judged(self, units: list[_Unit], kind: str) -> list[tuple[str | None, bool]]:
        """For each sibling, its kind (None for an aside) and whether it is one record."""
        rivals = [u for u in units if not (u.named or headings.is_aside(u.title))]
        marked = sum(map(self._is_marked, rivals))
        series = marked > 1 and marked * 2 >= len(rivals)
        alike = sum(u.has("fix") and u.has(*PROBLEMS) for u in rivals) > 1
        votes = sum(self._leaning(u) for u in rivals if not self._topics(u.section))
        # Where one heading says "these are the lessons", the others are something else.
        reserved = any(u.named == kind and headings.is_only_a_name(u.title) for u in units)

        def judge(unit: _Unit) -> tuple[str | None, bool]:
            title = unit.title
            if headings.is_placeholder(title) or self._is_template(unit):
                return None, False
            if headings.is_aside(title) and not (unit.has("fix") and unit.has(*PROBLEMS)):
                return None, False
            if unit.named:
                one = unit.has("fix", "choice") and not self._topics(unit.section)
                one = one and bool(self._own_kind(unit, unit.named)) and unit.roles["fix"] < 2
                return unit.named, one and not headings.is_only_a_name(title)
            if own := self._own_kind(unit, kind, alike):
                return own, True
            if kind not in _HEADED:
                return kind, False
            if headings.role(title) and not (headings.is_numbered(title) or unit.section.children):
                return "", False
            if reserved and not (unit.section.children and _names_trouble(title)):
                return "", False
            if not self._is_one(unit, votes):
                odd = series and not unit.section.children and not unit.repeats
                return ("" if odd and votes > 0 else kind), False
            fits = self._is_marked(unit) or not series or _states_something(title, kind)
            return (kind, True) if fits else ("", False)

        return list(map(judge, units))

    def _leaning(self, unit: _Unit) -> int:
        """How a section without subsections reads: above 0 as a record, below as a list of them."""
        own = self._labels.blocks(unit.section)
        listed = [block for block in own if blocks.is_listed(block)]
        titled = [block for block in own if blocks.has_title(block, self._labels)]
        size = headings.length(unit.title)
        if unit.repeats or (size == 0 and not self._has_fields(unit)):
            return -2 if listed or titled or unit.repeats else 2
        if self._has_fields(unit):
            several = len(titled) > 1 and max(unit.roles.values()) > 1 and own[:1] == titled[:1]
            return -2 if several else 2
        if titled and own[0] is titled[0] and len(titled) * 2 > len(listed or own):
            return -2 if size < _CLAIM and len(titled) > 1 else -1
        if not listed:
            return -1 if len(titled) > 1 and size < _CLAIM else 2
        if headings.is_numbered(unit.title) and size > 1:
            return 1
        if _is_claim(unit.title):
            return 1
        story = len(own) - len(listed) > 1 or (own[0] is not listed[0] and len(own[0].text) > 80)
        return 1 if story else -1

    def _is_one(self, unit: _Unit, votes: int) -> bool:
        """Whether a section below a list's name is one record, and not a topic."""
        section = unit.section
        if any(grammar.has_id(b.text) for s in section.walk() for b in s.blocks):
            return False
        topics = [child for child in self._topics(section) if not headings.is_aside(child.title)]
        if topics:
            inner = [self._unit(child) for child in topics]
            if any(u.named or self._has_fields(u) for u in inner) or unit.repeats:
                return False
            several = any(headings.tells_of_trouble(u.title) for u in inner)
            stated = _is_claim(unit.title) and bool(section.blocks)
            in_series = votes > 0 and headings.is_numbered(unit.title) and _is_claim(unit.title)
            return ((stated or in_series) and not several) or unit.has("fix", "choice")
        if section.children:
            return not unit.repeats
        if not section.blocks:
            return headings.is_numbered(unit.title) and headings.length(unit.title) > 0
        if all(blocks.is_filler(b.text) or b.text[:3] in ("[ ]", "[x]") for b in section.blocks):
            return False
        leaning = self._leaning(unit)
        return leaning > 0 if abs(leaning) > 1 or not votes else votes > 0

    def _record(self, unit: _Unit, kind: str) -> Entry:
        entry, section = record.assemble(kind, unit.title, unit.fields), unit.section
        starts = (at for s in section.walk() for at in (s.line, *(b.line for b in s.blocks)) if at)
        entry.line, entry.last_line = next(starts), section.last_line
        entry.topic += "".join(inner.columns for inner in section.walk())
        return entry

    def aside(self, section: Section) -> list[Entry]:
        found = blocks.context(self._labels.blocks(section), _prefix(section))
        return _placed(section, found + [e for c in section.children for e in self.aside(c)])


def _names_trouble(title: str) -> bool:
    """As "Build errors" does, which is a topic."""
    return headings.plain(title).endswith(("issues", "problems", "errors", "failures"))


def _is_claim(title: str) -> bool:
    said = headings.length(title) >= _CLAIM or headings.tells_of_trouble(title)
    return said and not _names_trouble(title)


def _states_something(title: str, kind: str) -> bool:
    return headings.length(title) > _CLAIM or (
        kind == "gotcha" and headings.tells_of_trouble(title)
    )


def _gathered(sections: list[Section]) -> list[Section]:
    """Where "Problem" and "Solution" alternate on one level, put each pair under its first."""
    roles = [headings.role(section.title.partition(":")[0]) for section in sections]
    if roles.count("fix") < 2:
        return sections
    found: list[Section] = []
    for section, role in zip(sections, roles, strict=True):
        if found and role and role not in ("symptom", "problem"):
            found[-1].children.append(section)
        else:
            found.append(replace(section, children=list(section.children)))
    return found


def _prefix(section: Section) -> str:
    """The heading, where a piece of context needs it to make sense."""
    return section.title if section.level > 1 and not is_bare_heading(section.title) else ""


def _placed(section: Section, found: list[Entry]) -> list[Entry]:
    """Make a heading searchable with the entries below it, and let its date be theirs."""
    title = "" if is_bare_heading(section.title) else section.title
    if title and not found and section.line:
        found = [Entry(text=title, line=section.line, last_line=section.line)]
    day = dates.stamp(section.title)
    for entry in found:
        entry.topic = " ".join(filter(None, [title, section.columns, entry.topic]))
        entry.date = entry.date or (day.date().isoformat() if day else "")
    return found
