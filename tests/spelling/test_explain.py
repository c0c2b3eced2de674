import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from penmark.cli import main


def explain(*arguments, piped=None):
    return CliRunner().invoke(main, ["explain", *arguments], input=piped)


def patterns_in(result):
    return [json.loads(line)["patterns"] for line in result.stdout.splitlines()]


def test_a_teacher_sees_the_letters_lined_up_and_a_tip():
    assert explain("knife", "nife").stdout.splitlines()[:5] == [
        "key      k n i f e",
        "written  · n i f e",
        "         ^",
        'Letter 1, "k", is missing',
        "Silent letters: This word has a quiet letter that we write but do not say.",
    ]


def test_a_different_word_is_not_shown_as_letter_errors():
    assert "Letter" not in explain("cat", "dog").stdout
    assert "A different word" in explain("cat", "dog").stdout


def test_json_has_one_entry_for_each_single_letter_edit():
    assert json.loads(explain("phone", "fone", "--json").stdout) == {
        "key": "phone",
        "written": "fone",
        "edits": [
            {"kind": "substitution", "position": 0, "expected": "p", "written": "f"},
            {"kind": "deletion", "position": 1, "expected": "h", "written": ""},
        ],
        "patterns": ["digraph"],
    }


def test_the_language_and_variety_can_be_chosen():
    assert patterns_in(explain("mā", "má", "--json", "--language", "pinyin")) == [["tone"]]
    assert patterns_in(explain("aunt", "ant", "--json", "--variety", "american")) == [["homophone"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_pairs_are_read_however_a_spreadsheet_saved_them(encoding):
    result = explain("--json", piped='café\tcafe\r\n\r\n"don’t"\t"dont"\t\r\nbed\t\r\n'.encode(encoding))
    assert (result.exit_code, patterns_in(result)) == (0, [["accent"], ["apostrophe"], ["missing-word"]])


def test_a_bad_line_is_named_and_the_rest_go_on():
    result = explain("--json", piped=f"girl\tgril\nno tab here\n\tcat\ncat\t{'a' * 600}\nbed\tded\n")
    assert (result.exit_code, patterns_in(result)) == (1, [["transposition"], ["reversal"]])
    assert result.stderr.splitlines() == [
        "Line 2: Expected the key, one tab, and what was written.",
        "Line 3: The key is empty.",
        "Line 4: A key or an answer can have at most 500 letters.",
    ]


def test_half_a_pair_or_a_file_that_is_not_text_gets_a_clear_message():
    assert "Give both KEY and WRITTEN" in explain("cat").stderr
    assert "not a text file" in explain(piped=b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01").stderr


def test_explaining_starts_neither_django_nor_torch():
    script = (
        "import sys; from penmark.cli import main; main(['explain', 'rain', 'rane'], standalone_mode=False);"
        "print({'django', 'torch'} & set(sys.modules))"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "Vowel teams" in output
    assert output.endswith("set()\n")
