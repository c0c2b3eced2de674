"""What a backup holds when Penmark goes on working during it."""

import gzip
import threading

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from gradebook.models import Page, Student
from gradebook.operating import archive, backups
from gradebook.privacy.files import empty
from tests.classroom import hand_in
from tests.operating.test_archive import read

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_backup_is_of_one_moment_though_records_and_files_go_meanwhile(work, tmp_path, monkeypatch):
    hand_in(work, ["knee", "rabit", "friend"])
    picture, add = Page.objects.get().picture.name, archive.Writer.add

    def meanwhile():
        empty(Page.objects.all(), "picture")
        Student.objects.filter(name="Ada").update(name="Renamed")
        connection.close()

    def add_and_be_overtaken(writer, name, content):
        add(writer, name, content)
        if name.startswith("rows/auth_user/"):
            other = threading.Thread(target=meanwhile)
            other.start()
            other.join()

    monkeypatch.setattr(archive.Writer, "add", add_and_be_overtaken)
    tally = backups.back_up(tmp_path / "backup.tar")
    kept = read(tmp_path / "backup.tar")
    assert list(kept).index("rows/auth_user/000000.jsonl.gz") < list(kept).index(
        "rows/gradebook_student/000000.jsonl.gz"
    )
    assert b'"Ada"' in gzip.decompress(kept["rows/gradebook_student/000000.jsonl.gz"])
    assert (kept[f"files/{picture}"][:2], tally.files, tally.missing) == (b"\xff\xd8", 1, 0)
    assert Student.objects.filter(name="Renamed").exists()
    assert not default_storage.exists(picture)


def test_a_file_that_was_lost_earlier_is_counted_and_the_rest_is_saved(work, tmp_path):
    hand_in(work, ["knee", "rabit", "friend"])
    default_storage.delete(Page.objects.get().picture.name)
    assert backups.back_up(tmp_path / "backup.tar").missing == 1
    assert (
        len(gzip.decompress(read(tmp_path / "backup.tar")["rows/gradebook_answer/000000.jsonl.gz"]).splitlines()) == 3
    )
