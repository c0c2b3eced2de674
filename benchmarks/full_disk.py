"""A small disk of its own, for Penmark to fill."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class CannotMount(Exception):
    pass


class SmallDisk:
    def __init__(self, folder: Path) -> None:
        self.data, self.temporary, self._ballast = folder / "data", folder / "tmp", folder / "ballast"
        self.temporary.mkdir()

    def leave_free(self, size: int) -> None:
        self.empty()
        with self._ballast.open("wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(self._ballast).free - size)

    def empty(self) -> None:
        self._ballast.unlink(missing_ok=True)

    def stored(self) -> set[Path]:
        return {
            path for folder in (self.data / "files", self.temporary) for path in folder.rglob("*") if path.is_file()
        }


@contextmanager
def small_disk(folder: Path) -> Iterator[SmallDisk]:
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], capture_output=True).returncode:
        raise CannotMount("Needs the right to mount a tmpfs.")
    try:
        yield SmallDisk(folder)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
