import subprocess
from pathlib import Path

import pytest
from django.db import connection


class Disk:
    """Everything that Penmark has written: the stored files, and the database with its log."""

    def __init__(self, folder):
        self.folder = folder

    def files(self):
        return {str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if path.is_file()}

    def holds(self, text):
        database = Path(connection.settings_dict["NAME"])
        paths = [*(self.folder / name for name in self.files()), *database.parent.glob(f"{database.name}*")]
        # Closing a file in this process would drop SQLite's locks on it, so another process reads them.
        return (text if isinstance(text, bytes) else text.encode()) in subprocess.check_output(["cat", *paths])


@pytest.fixture
def disk(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return Disk(settings.MEDIA_ROOT)
