import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from penmark.cli import main
from tests.books.homework import jpeg_of, page_of


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "sam.jpg"
    path.write_bytes(jpeg_of(page_of(["Sam", "1. because", "2. frend", "3.", "4. colour"])))
    return str(path)


@pytest.fixture
def grade(tmp_path):
    def run(key, *arguments, encoding="utf-8"):
        (tmp_path / "key.txt").write_text(key, encoding)
        return CliRunner().invoke(main, ["grade", "--key", str(tmp_path / "key.txt"), *arguments])

    return run


def test_each_answer_has_its_text_verdict_and_edits(grade, photo):
    result = grade(
        "Week 3\r\n1. because\r\n2. friend\r\n3. rabbit\r\n4. color / colour\r\n", photo, "--json", encoding="utf-16"
    )
    missing_i = {"kind": "deletion", "position": 2, "expected": "i", "written": ""}
    assert json.loads(result.stdout) == {
        "file": photo,
        "answers": [
            {"key": "because", "text": "because", "verdict": "right", "edits": []},
            {"key": "friend", "text": "frend", "verdict": "wrong", "edits": [missing_i]},
            {"key": "rabbit", "text": "", "verdict": "blank", "edits": []},
            {"key": "colour", "text": "colour", "verdict": "right", "edits": []},
        ],
    }


def test_a_bad_photo_is_named_and_the_rest_go_on(grade, photo, tmp_path):
    (tmp_path / "empty.jpg").touch()
    result = grade("because, friend, rabbit, colour", "missing.jpg", str(tmp_path / "empty.jpg"), photo)
    assert result.exit_code == 1
    assert "missing.jpg: No such file" in result.stderr
    assert "empty.jpg: This file is empty" in result.stderr
    assert result.stdout.splitlines()[:3] == [
        f"{photo}: 2 of 4 right",
        "   1  right   because  because",
        "   2  wrong   friend   frend",
    ]


def test_the_wrong_key_gives_no_marks(grade, photo):
    result = grade("apple\ngarden\nmusic\njump", photo, "--json")
    assert {answer["verdict"] for answer in json.loads(result.stdout)["answers"]} == {"review"}
    assert "Check that it is the right key" in result.stderr


@pytest.mark.parametrize(
    ("key", "cause"),
    [("", "no words"), ("cat\n猫", "Line 2: Penmark can't read “猫”"), ("cat\ndog =", "Line 2: There is no answer")],
)
def test_a_key_that_cannot_be_used_stops_the_command(grade, photo, key, cause):
    result = grade(key, photo)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_one_long_sentence_is_marked_word_by_word(grade, tmp_path):
    (tmp_path / "page.jpg").write_bytes(jpeg_of(page_of(["The little dog ran into", "the gardin and barked."])))
    result = grade("The little dog ran into the garden, and barked.", str(tmp_path / "page.jpg"), "--json")
    verdicts = [answer["verdict"] for answer in json.loads(result.stdout)["answers"]]
    assert verdicts == ["right"] * 6 + ["wrong", "right", "right"]


def test_grading_never_starts_django(photo, tmp_path):
    (tmp_path / "key.txt").write_text("because\nfriend\nrabbit\ncolour")
    code = (
        "import sys; from penmark.cli import main; main(standalone_mode=False);"
        "print({'django.db', 'penmark.settings', 'celery', 'torch'} & {*sys.modules})"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", code, "grade", "--key", tmp_path / "key.txt", photo], text=True
    )
    assert "2 of 4 right" in output
    assert output.endswith("set()\n")
