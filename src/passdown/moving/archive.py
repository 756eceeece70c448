"""The zip file. Anybody may have made it, so all of it is checked before anything is written."""

import io
import os
import stat
import time
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, BinaryIO

from pydantic import BaseModel, ValidationError

from passdown.base import files
from passdown.base.errors import PassdownError
from passdown.moving import contents
from passdown.moving.contents import FORMAT, MANIFEST, Manifest

MOST_BYTES = 500_000_000  # unpacked
MOST_FILES = 50_000
MOST_TEXT_BYTES = 20_000_000  # of one log, record or guard file
_PIECE = 1_000_000
# What `zipfile` raises for a damaged file. An offset before the file's start is an OSError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)


class _Refused(Exception):
    """Its message says what is wrong with the archive."""


class _Stated(BaseModel):
    """All that the manifests of all formats share."""

    format: int


@dataclass
class Archive:
    texts: dict[str, bytes] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)  # its JSON files, each in its shape
    skipped: list[str] = field(default_factory=list)  # files that are none of ours

    @property
    def manifest(self) -> Manifest:
        manifest: Manifest = self.values[MANIFEST]
        return manifest


def write(path: str, members: dict[str, bytes]) -> None:
    """Only what `read` would take, so that a fault shows while the memory is still at hand."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        for name, data in members.items():
            member = zipfile.ZipInfo(name, time.localtime()[:6])
            member.external_attr = (stat.S_IFREG | 0o600) << 16
            file.writestr(member, data, zipfile.ZIP_DEFLATED)
    try:
        _unpacked(packed)
    except _Refused as why:
        raise PassdownError(f"{path} was not written, as no import would take it: {why}.") from None
    files.write(path, packed.getvalue(), private=True)


def read(path: str) -> Archive:
    with files.open_bytes(path) as file:
        try:
            _check_size(os.fstat(file.fileno()).st_size)
            return _unpacked(file)
        except _Refused as why:
            problem = str(why)
        except _DAMAGE as error:
            problem = f"it is damaged, or no zip file ({error}). Copy it or export it again"
    raise PassdownError(f"Nothing was imported from {path}: {problem}.")


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise _Refused(f"it holds more than {MOST_BYTES // 10**6} MB")


def _unpacked(packed: BinaryIO) -> Archive:
    archive, total = Archive(), 0
    with zipfile.ZipFile(packed, metadata_encoding="utf-8") as file:
        members = _members(file)
        for name in sorted(members, key=lambda name: name != MANIFEST):  # its format comes first
            if not (contents.is_text(name) or contents.shape(name)):
                archive.skipped.append(name)
                continue
            data = bytearray()
            with file.open(members[name]) as member:
                while piece := member.read(_PIECE):  # the sizes that it states may be lies
                    data += piece
                    _check_size(total := total + len(piece))
                    if len(data) > MOST_TEXT_BYTES and name != "ledger.json":
                        raise _Refused(f"{name} is over {MOST_TEXT_BYTES // 10**6} MB")
            if contents.is_text(name):
                archive.texts[name] = bytes(data)
            else:
                archive.values[name] = _value(name, data.decode("utf-8-sig", "replace"))
    folders = {str(folder) for name in archive.texts for folder in PurePosixPath(name).parents}
    if both := folders.intersection(archive.texts):
        raise _Refused(f"{min(both)} is both a file and a folder")
    if "ledger.json" not in archive.values:
        raise _Refused("it lacks ledger.json, which says what was forgotten. Export it again")
    return archive


def _members(file: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """By name. Zipping a folder by hand puts its name before each, and adds hidden files."""
    if len(file.infolist()) > MOST_FILES:
        raise _Refused(f"it holds more than {MOST_FILES:,} files")
    found: dict[str, zipfile.ZipInfo] = {}
    for member in file.infolist():
        name = _checked_name(member)
        file.open(member).close()  # which checks its name, as no checksum does
        if name.endswith("/") or any(part.startswith(".") for part in name.split("/")):
            continue
        if found.setdefault(name, member) is not member:
            raise _Refused(f"it holds {name} twice")
    tops = [name.removesuffix(MANIFEST) for name in found if f"/{name}".endswith(f"/{MANIFEST}")]
    if not tops:
        raise _Refused(
            f"it has no {MANIFEST}, so `passdown export` did not make it. "
            "If it holds notes, unpack it and import the folder"
        )
    top = min(tops, key=len)
    return {(n.removeprefix(top) if n.startswith(top) else f"/{n}"): m for n, m in found.items()}


def _checked_name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/").removeprefix("./")
    parts = name.removesuffix("/").split("/") if name else []
    has_drive = ":" in (name if os.name == "nt" else name[:2])
    if {"", ".."}.intersection(parts) or has_drive or any(c < " " for c in name):
        raise _Refused(f"the name {member.filename!r} leads out of its folder")
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        raise _Refused(f"{name} is a link, or no plain file")
    if member.flag_bits & 1:
        raise _Refused("it has a password. Unpack it, and zip it again without one")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The other methods unpack a whole piece at once, however large it turns out.
        raise _Refused(f"{name} is packed by an unusual method. Zip it again with Deflate")
    return name or "/"


def _value(name: str, text: str) -> Any:
    shape = contents.shape(name)
    assert shape
    try:
        if name == MANIFEST:
            _check_format(text)
        return shape.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = f" at {'.'.join(map(str, first['loc']))!r}" if first["loc"] else ""
        raise _Refused(f"{name} is damaged{place} ({first['msg']})") from None


def _check_format(manifest: str) -> None:
    if (stated := _Stated.model_validate_json(manifest).format) != FORMAT:
        raise _Refused(
            f"it has format {stated}, and this passdown reads format {FORMAT}. Upgrade passdown"
        )
