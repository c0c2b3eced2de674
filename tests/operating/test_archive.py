import io
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradebook.operating import archive
from gradebook.operating.trouble import Refused

MANIFEST = archive.Manifest("2027-01-04T16:00:00+00:00", "0.1.0", [("gradebook", "0001_initial")], "secret")
CONTENTS = {"files/a": b"a photo" * 100, "files/b": b"", "files/c": bytes(range(256))}


def write(path, contents, manifest=MANIFEST):
    with archive.writing(path, manifest) as backup:
        for name, data in contents:
            backup.add(name, io.BytesIO(data))
    return path


def read(path):
    return {member.name: content.read() for member, content in archive.members(path)}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return write(tmp_path_factory.mktemp("backups") / "whole.tar", CONTENTS.items())


def test_a_backup_gives_back_what_went_in_and_only_to_its_owner(whole):
    assert archive.verified(whole) == MANIFEST
    assert read(whole).items() > CONTENTS.items()
    assert whole.stat().st_mode & 0o777 == 0o600


@given(at=st.integers(0, 9_000), flip=st.integers(1, 255), cut=st.booleans())
def test_damage_is_refused_unless_it_changes_nothing(whole, at, flip, cut):
    data = bytearray(whole.read_bytes())
    data[at] ^= flip
    damaged = whole.with_name("damaged.tar")
    damaged.write_bytes(data[:at] if cut else data)
    try:
        archive.verified(damaged)
    except Refused:
        return
    assert read(damaged) == read(whole)


def test_a_later_format_and_another_kind_of_file_are_named_as_such(tmp_path):
    with pytest.raises(Refused, match="newer Penmark"):
        archive.verified(write(tmp_path / "later.tar", [], replace(MANIFEST, format=archive.FORMAT + 1)))
    (tmp_path / "notes.txt").write_text("Trip money")
    with pytest.raises(Refused, match="not a Penmark backup"):
        archive.verified(tmp_path / "notes.txt")


def test_a_backup_that_is_interrupted_leaves_nothing(tmp_path):
    def interrupted():
        yield "files/a", b"a photo"
        assert not (tmp_path / "backup.tar").exists()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "backup.tar", interrupted())
    assert list(tmp_path.iterdir()) == []


def test_memory_does_not_grow_with_the_number_of_files(tmp_path):
    def peak(count):
        tracemalloc.start()
        archive.verified(write(tmp_path / f"{count}.tar", ((f"files/{at}", b"photo") for at in range(count))))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(100) + 100_000 > peak(1_000)
