"""What an archive holds, and the shape that each of its JSON files must have.

It holds no setting and no path that we would open, so it cannot run, send or spend anything.
"""

import re
from typing import Annotated, Any, get_type_hints

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter, create_model

from passdown.base.struct import Struct
from passdown.brief.line import SECTIONS, Line
from passdown.brief.store import Cause
from passdown.walls.store import Wall
from passdown.work.state import Work

FORMAT = 1
MANIFEST = "passdown.json"
# Each file or folder of the state folder that moves, with its name in the archive.
CARRIED = {
    "records": "records",
    "rules": "rules",
    "work": "work",
    "brief.md": "brief.md",
    "brief.json": "brief.json",
    "walls.json": "walls.json",
    "ledger.sqlite": "ledger.json",
    "tips.json": "tips.json",
    "reviewed.json": "reviewed.json",
    "brief-promoted.json": "brief-promoted.json",
    "moved.json": MANIFEST,
}
# Those that stay, by the reason. A test fails for one that is in neither table.
LEFT = {
    "the user's choices, some of which spend": "project.json mode.json launched.json",
    "paths on this machine": (
        "imports.json imports-begun.json notes.json promoted.json published.json guards.json "
        "repository.json"
    ),
    "what the hooks did here": (
        "events.jsonl errors.jsonl errors-shown.jsonl warned.json writer.json swept.json "
        "ran ran.txt"
    ),
    "work that is under way": "queue sessions forgetting.json importing",
    "made again from the rest": "copy lost missing.json brief-news.json",
}
TABLES = ("tips.json", "reviewed.json", "brief-promoted.json")  # merged key by key
_TEXT = r"(?i:memory/.+\.md|memory/guards(/[^/]+)?\.toml|(rules|records)/[^/]+\.md)|brief\.md"

Hash = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Session = Annotated[str, Field(min_length=1)]
# These two are given to git and joined to a folder, so neither may pass for an option or a path.
Commit = Annotated[str, Field(pattern=r"^[0-9a-f]{7,64}$")]
LogName = Annotated[str, Field(pattern=r"^(\d{4}-\d\d-\d\d\.\d{6}[^/\\\x00]*)?$")]


def _struct(kind: type[Struct], **narrower: Any) -> Any:
    """A type that checks each field of a `Struct`, and then makes one."""
    hints = get_type_hints(kind, localns={"Any": Any}) | narrower
    fields: dict[str, Any] = {name: (hints[name], usual) for name, usual in vars(kind()).items()}
    checked = create_model(kind.__name__, **fields)
    return Annotated[checked, AfterValidator(lambda found: kind(**vars(found)))]


_Pair = Annotated[list[str], Field(min_length=2, max_length=2)]
_Section = Annotated[str, Field(pattern=f"^({'|'.join(SECTIONS)})$")]
_Line: Any = _struct(Line, sources=list[_Pair], section=_Section)
_Wall: Any = _struct(Wall)
_Work: Any = _struct(Work, session=Session, commits=list[_Pair], pulls=list[_Pair])


class Manifest(BaseModel):
    format: int
    modified: dict[str, Annotated[float, Field(ge=0, lt=2**33)]] = {}  # a zip's own are local times
    versions: list[Hash] = []  # see `versions`


class Captured(BaseModel):
    log: LogName = ""
    size: Hash | None = None
    verdict: Hash = 0
    modelled_size: Hash | None = None
    modelled_items: Hash = 0


class Ledger(BaseModel):
    sessions: dict[Session, Captured] = {}
    events: dict[Hash, list[Hash]] = {}  # by the hash of their session
    written: list[tuple[str, str, str, str, str]] = []
    recorded: dict[Session, str] = {}
    forgotten: list[Hash] = []
    erased: list[Session] = []


class Walls(BaseModel):
    sessions: list[str] = []
    harmless: list[str] = []
    forgotten: list[str] = []
    walls: list[_Wall] = []

    def model_post_init(self, context: object) -> None:
        for wall in self.walls:
            numbers = [*wall.met, *wall.mended, *wall.quoted, *wall.passed, wall.used, wall.logged]
            if not (wall.met and all(0 <= number < len(self.sessions) for number in numbers)):
                raise ValueError(f"the wall {wall.key!r} was met in no known session")


class Change(BaseModel):
    before: _Line | None
    after: _Line | None


class Update(BaseModel):
    time: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT")]
    cause: Cause
    changes: list[Change]
    undone: bool


class Read(BaseModel):
    last: list[str] = []
    signature: str = ""


class Progress(BaseModel):
    records: dict[str, Read] = {}
    entries: list[str] = []
    failures: dict[str, str] = {}


class Brief(BaseModel):
    progress: Progress = Progress()
    history: list[Update] = []
    rejected: dict[str, str] = {}
    old_sources: dict[str, list[str]] = {}


_SHAPES: dict[str, Any] = {
    re.escape(MANIFEST): Manifest,
    r"ledger\.json": Ledger,
    r"walls\.json": Walls,
    r"brief\.json": Brief,
    r"tips\.json": dict[str, Commit],
    r"(reviewed|brief-promoted)\.json": dict[str, bool | str | None],
    r"work/[0-9a-f]{16}\.json": _Work,
}
_CHECKS = {pattern: TypeAdapter(shape) for pattern, shape in _SHAPES.items()}


def is_text(name: str) -> bool:
    """Whether it is a file that people read and edit, which moves byte for byte."""
    return bool(re.fullmatch(_TEXT, name))


def shape(name: str) -> TypeAdapter[Any] | None:
    return next((check for form, check in _CHECKS.items() if re.fullmatch(form, name)), None)
