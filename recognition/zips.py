"""Opening a ZIP, which may be far larger inside than it looks or says."""

import struct
import zipfile
import zlib
from typing import IO, cast

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, struct.error)
MAX_DIRECTORY_BYTES = 3_000_000  # Room for some 20,000 names.


class Crowded(zipfile.BadZipFile):
    pass


class _Rationed:
    """A file that refuses a long read, for as long as it has a `most`."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.most: int | None = MAX_DIRECTORY_BYTES

    def read(self, size: int = -1) -> bytes:
        if self.most is not None and size > self.most:
            raise Crowded
        return self.file.read(size)

    def __getattr__(self, name: str) -> object:
        return getattr(self.file, name)


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """zipfile loads a whole directory, in one read, before it says how long that is."""
    rationed = _Rationed(file)
    archive = zipfile.ZipFile(cast(IO[bytes], rationed))
    rationed.most = None
    return archive


def read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Never unpacks more than the entry's stated size. zipfile can keep to that only with these two methods."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)
