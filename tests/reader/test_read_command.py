import json
import os
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from penmark.cli import main


@pytest.fixture
def read(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    for word in ("friend", "becuase", "élève"):
        Image.fromarray(write(word)).save(f"{word}.png")
    return lambda *arguments: CliRunner().invoke(main, ["read", *arguments])


def column(result, name):
    return [json.loads(line)[name] for line in result.stdout.splitlines()]


def test_each_image_gives_one_line(read):
    assert read("friend.png").stdout.split("\t")[:2] == ["friend.png", "friend"]
    row = json.loads(read("élève.png", "--language", "fr", "--json").stdout)
    assert row == {"file": "élève.png", "text": "élève", "confidence": pytest.approx(1, abs=0.2)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_keys_are_read_however_they_were_saved(read, tmp_path, encoding):
    (tmp_path / "keys").write_bytes("Friend!\r\n\r\nbecause \r\nélève\r\n\r\n".encode(encoding))
    result = read("friend.png", "becuase.png", "élève.png", "--language", "fr", "--keys", "keys", "--json")
    assert (result.exit_code, column(result, "verdict")) == (0, ["right", "wrong", "right"])


@pytest.mark.parametrize(("flag", "key"), [("--case", "frieND"), ("--punctuation", "friend!")])
def test_case_and_punctuation_count_when_asked(read, tmp_path, flag, key):
    (tmp_path / "keys").write_text(key)
    assert column(read("friend.png", "--keys", "keys", "--json", flag), "verdict") == ["wrong"]


def test_a_bad_image_is_named_and_the_rest_keep_their_keys(read, tmp_path):
    (tmp_path / "cut.png").write_bytes((tmp_path / "friend.png").read_bytes()[:100])
    (tmp_path / "keys").write_text("one\nbecause\ntwo\nthree\nfriend\n")
    result = read("cut.png", "becuase.png", "gone.png", ".", "friend.png", "--keys", "keys", "--json")
    assert (result.exit_code, column(result, "verdict")) == (1, ["wrong", "right"])
    assert [line.split(": ")[0] for line in result.stderr.splitlines()] == ["cut.png", "gone.png", "."]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (b"one\ntwo", "answers: 2, images: 1"),
        ("\n猫".encode(), "Line 2 has 猫"),
        (bytes(range(256)), "not a text file"),
    ],
)
def test_unusable_keys_are_refused_with_the_cause(read, tmp_path, keys, cause):
    (tmp_path / "keys").write_bytes(keys)
    result = read("friend.png", "--keys", "keys")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_pictures_read_the_same_however_they_were_saved(read, write):
    ink = write("friend")
    picture, turned = Image.fromarray(ink), Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    picture.rotate(90, expand=True).save("turned.jpg", exif=turned)
    Image.fromarray(np.dstack([np.zeros_like(ink)] * 3 + [255 - ink])).save("clear.png")
    Image.fromarray(ink.astype(np.uint16) * 257).save("deep.png")
    picture.resize((picture.width * 20, picture.height * 20)).save("huge.jpg")
    Image.new("RGB", (300, 80), "ivory").save("blank.png")
    result = read("turned.jpg", "clear.png", "deep.png", "huge.jpg", "blank.png", "--json")
    assert column(result, "text") == ["friend"] * 4 + [""]


def test_reading_starts_neither_django_nor_telemetry(read):
    code = (
        "import os, sys; from penmark.cli import main; main(['read', 'friend.png'], standalone_mode=False);"
        "print('django' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).split()[-2:] == [b"False", b"1"]
