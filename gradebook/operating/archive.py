"""A backup's file: a plain tar that begins with a manifest and ends with a SHA-256 of everything before it.

It is written and read a piece at a time, so memory does not grow with the school.
"""

import hashlib
import io
import json
import os
import tarfile
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from gradebook.operating.trouble import Refused

FORMAT = 1
MANIFEST, CHECKSUM = "penmark-backup.json", "sha256"
PIECE_BYTES = 1 << 20

NEWER = "This backup was made by a newer Penmark. Upgrade Penmark, then restore it."
DAMAGED = "This backup is damaged or incomplete. Copy it again from where it was made, or use another."
NOT_A_BACKUP = "This file is not a Penmark backup."


@dataclass(frozen=True)
class Manifest:
    made: str
    release: str
    migrations: list[tuple[str, str]]  # They say what tables and columns the rows have.
    secret_key: str
    format: int = FORMAT


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self.tar, self.digest = tar, hashlib.sha256()

    def add(self, name: str, content: IO[bytes]) -> None:
        member = tarfile.TarInfo(name)
        member.size, member.mode, member.mtime = content.seek(0, io.SEEK_END), 0o600, int(time.time())
        content.seek(0)
        for piece in _pieces(member, content):
            self.digest.update(piece)
        content.seek(0)
        self.tar.addfile(member, content)
        _forget_members(self.tar)


@contextmanager
def writing(path: Path, manifest: Manifest) -> Iterator[Writer]:
    """Only its owner can read the file, and it has its name only once it is whole."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(handle, "wb") as file:
            with tarfile.TarFile(fileobj=file, mode="w", copybufsize=PIECE_BYTES) as tar:
                writer = Writer(tar)
                writer.add(MANIFEST, io.BytesIO(json.dumps(asdict(manifest), indent=1).encode()))
                yield writer
                writer.add(CHECKSUM, io.BytesIO(writer.digest.hexdigest().encode()))
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def members(path: Path) -> Iterator[tuple[tarfile.TarInfo, IO[bytes]]]:
    with tarfile.open(path) as tar:
        while member := tar.next():
            if not member.isfile() or not (content := tar.extractfile(member)):
                raise tarfile.ReadError
            yield member, content
            _forget_members(tar)


def verified(path: Path) -> Manifest:
    """Reads every byte."""
    digest, stored, whole = hashlib.sha256(), None, False
    try:
        for member, content in members(path):
            if stored is None:
                stored = _manifest(member, content)
            whole = member.name == CHECKSUM and content.read(100) == digest.hexdigest().encode()
            content.seek(0)
            for piece in _pieces(member, content):
                digest.update(piece)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise Refused(DAMAGED if stored else NOT_A_BACKUP) from error
    if not stored or not whole:
        raise Refused(DAMAGED if stored else NOT_A_BACKUP)
    return stored


def _manifest(member: tarfile.TarInfo, content: IO[bytes]) -> Manifest:
    if member.name != MANIFEST:
        raise Refused(NOT_A_BACKUP)
    try:
        fields = json.loads(content.read(PIECE_BYTES))
        if fields["format"] > FORMAT:
            raise Refused(NEWER)
        return Manifest(**fields | {"migrations": [(app, name) for app, name in fields["migrations"]]})
    except (ValueError, LookupError, TypeError) as error:
        raise Refused(DAMAGED) from error


def _pieces(member: tarfile.TarInfo, content: IO[bytes]) -> Iterator[bytes]:
    yield f"{member.name!a} {member.size}\n".encode()
    while piece := content.read(PIECE_BYTES):
        yield piece


def _forget_members(tar: tarfile.TarFile) -> None:
    tar.members.clear()  # type: ignore[attr-defined]
