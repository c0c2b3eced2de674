import gzip
import io
import json
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image

from benchmarks.live import Teacher, finished, penmark, printed, setup_link
from benchmarks.services import wait_until
from gradebook.operating import archive
from tests.operating.test_archive import MANIFEST, read, write
from tests.whole.test_processes import mark, pile


def contents(backup):
    """Each table's rows and each file, but for the audit log, which tells of the backups themselves."""
    found = {}
    for name, data in read(backup).items():
        if name.startswith("rows/") and "gradebook_entry" not in name:
            found.setdefault(name.split("/")[1], []).extend(map(json.loads, gzip.decompress(data).splitlines()))
        elif name.startswith("files/"):
            found[name] = data
    return found


def refusal(capfd, *arguments, **place):
    with pytest.raises(subprocess.CalledProcessError):
        finished(*arguments, **place)
    return capfd.readouterr().err


def long_scan(photos):
    """Its subject pads it to the size from which a worker keeps a copy between pages."""
    pdf, pages = io.BytesIO(), [Image.open(io.BytesIO(photo)) for photo in photos]
    pages[0].save(pdf, "PDF", save_all=True, append_images=pages[1:], resolution=200, subject="x" * 8_100_000)
    return pdf.getvalue()


def test_a_laptop_moves_to_a_schools_machines_and_back_with_nothing_changed(postgres, redis, s3, tmp_path, capfd):
    laptop, first, second, third = tmp_path / "laptop", *(tmp_path / f"{at}.tar" for at in range(3))
    with penmark("serve", "--port", "0", "--no-worker", data=laptop) as server:
        teacher = Teacher(setup_link(server))
        assignment, photos = pile(teacher, 5)
        with penmark("worker", "--only", "marking", data=laptop):
            teacher.wait_for(mark(teacher, photos[:1]))
        teacher.correct(1, 2, 1, "rabbit")
        handwriting, waiting = teacher.get("/answers/1/handwriting.jpg").content, mark(teacher, photos[1:2])
        assert "2 files" in finished("backup", str(first), data=laptop)

    env = {"DATABASE_URL": postgres, "REDIS_URL": redis.url} | s3.env("school")
    web, worker = ({"data": tmp_path / machine, "env": env} for machine in ("web", "worker"))
    finished("restore", str(first), **web)
    with penmark("serve", "--port", "0", "--no-worker", **web) as server:
        teacher.site = printed(server, r"http://[\d.:]+\d")
        assert teacher.get("/answers/1/handwriting.jpg").content == handwriting  # And is still signed in.
        finished("backup", str(second), **web)
        assert contents(second) == contents(first)

        with penmark("worker", "--only", "marking", **worker):
            assert "1 page marked" in teacher.wait_for(waiting)
            assert "3 pages marked" in teacher.wait_for(mark(teacher, [long_scan(photos[2:])]))
            wait_until(lambda: [name.partition("/")[0] for name in s3.names("school")] == ["pages"] * 5)
            assert "The bucket “homework”" in teacher.get("/status/").text
            finished("backup", str(third), **web)
        assert not [*tmp_path.glob("web/files"), *tmp_path.glob("worker/files")]
        s3.kill()
        assert teacher.refusal(waiting, b"photo").startswith("503 Penmark cannot reach the place where it keeps photos")
    assert "already has accounts" in refusal(capfd, "restore", str(first), **web)

    finished("restore", str(third), data=tmp_path / "again")
    with penmark("serve", "--port", "0", "--no-worker", data=tmp_path / "again") as server:
        teacher.site = printed(server, r"http://[\d.:]+\d")
        finished("backup", str(tmp_path / "again.tar"), data=tmp_path / "again")
        assert contents(tmp_path / "again.tar") == contents(third)
        scores = teacher.get(assignment).text
        assert (scores.count("<b>3</b> / 3"), scores.count("<b>2</b> / 3")) == (1, 4)


def test_the_first_releases_data_is_backed_up_as_it_is_and_migrated_when_restored(tmp_path):
    for target in (["auth"], ["gradebook", "0001"]):
        finished("manage", "migrate", *target, data=tmp_path / "old")
    with closing(sqlite3.connect(tmp_path / "old/penmark.sqlite3")) as old, old:
        columns = "password, is_superuser, username, first_name, last_name, email, is_staff, is_active, date_joined"
        for name in ("rivera", "deleted"):
            old.execute(f"insert into auth_user ({columns}) values ('', 1, ?, '', '', '', 1, 1, '2026-09-01')", [name])
        old.execute("delete from auth_user where username = 'deleted'")
    finished("backup", str(tmp_path), data=tmp_path / "old")
    [backup] = tmp_path.glob("penmark-*.tar")
    assert [name for app, name in archive.verified(backup).migrations if app == "gradebook"] == ["0001_initial"]

    finished("restore", str(backup), data=tmp_path / "new")
    with closing(sqlite3.connect(tmp_path / "new/penmark.sqlite3")) as new:
        assert new.execute("select username, date(date_joined) from auth_user").fetchall() == [("rivera", "2026-09-01")]
        assert new.execute("select seq from sqlite_sequence where name = 'auth_user'").fetchone() == (2,)
        assert "restored the backup" in new.execute("select action from gradebook_entry").fetchone()[0]
    assert (tmp_path / "new/secret-key").read_text() == (tmp_path / "old/secret-key").read_text()


def test_a_damaged_or_newer_backup_is_refused_before_anything_is_touched(tmp_path, capfd):
    newer = write(tmp_path / "newer.tar", [], replace(MANIFEST, migrations=[("gradebook", "9999_next_year")]))
    damaged = write(tmp_path / "damaged.tar", [("files/a", b"whole"), ("files/b", b"a photo")])
    damaged.write_bytes(damaged.read_bytes().replace(b"a photo", b"a ph0to"))
    assert "newer Penmark" in refusal(capfd, "restore", str(newer), data=tmp_path / "data")
    assert "damaged" in refusal(capfd, "restore", str(damaged), data=tmp_path / "data")
    assert "nothing to back up" in refusal(capfd, "backup", str(tmp_path), data=tmp_path / "data")
    assert not (tmp_path / "data/files").exists()
    with closing(sqlite3.connect(tmp_path / "data/penmark.sqlite3")) as database:
        assert database.execute("select name from sqlite_master").fetchall() == []
