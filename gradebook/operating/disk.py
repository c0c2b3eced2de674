"""Stored files in the data folder."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage

from gradebook.operating.trouble import DiskFull, StorageFailed

# Uploads stop while there is still room to mark those already taken, and to save teachers' corrections.
RESERVE_BYTES = 100_000_000


def free_bytes() -> int:
    return shutil.disk_usage(settings.PENMARK_DATA).free


def check_room(size: int) -> None:
    if free_bytes() < size + RESERVE_BYTES:
        raise DiskFull


class Disk(FileSystemStorage):
    def _save(self, name: str, content: File) -> str:
        """A file is whole on the disk before any record names it, even if the power then fails."""
        path = Path(self.path(name))
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            with Path(self.path(name)).open("rb+") as stored:
                os.fsync(stored.fileno())
        except OSError as error:
            with suppress(OSError):
                path.unlink()
            raise StorageFailed from error
        return name
