"""Opening a ZIP, which may be far larger inside than it looks or says."""

import struct
import zipfile
import zlib
from typing import IO

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, struct.error)
MAX_DIRECTORY_BYTES = 3_000_000  # Room for some 20,000 names.


class Crowded(zipfile.BadZipFile):
    pass


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """zipfile loads a whole directory before it says how long that is, so its size is looked up first."""
    end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if end and end[zipfile._ECD_SIZE] > MAX_DIRECTORY_BYTES:  # type: ignore[attr-defined]
        raise Crowded
    return zipfile.ZipFile(file)


def read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Never unpacks more than the entry's stated size. zipfile can keep to that only with these two methods."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)
