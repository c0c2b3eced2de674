"""Names and word lists, as people really type and save them."""

import io

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from gradebook.exchange.rosters import read_roster
from worksheets.limits import MAX_FILE_BYTES
from worksheets.tables import text_of
from worksheets.wordlist import entries_in

NAMES = ["Zoë O'Hara", "José Núñez"]


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return ContentFile(saved.getvalue(), "list.xlsx")


def names_in(text):
    return [each.name for each in read_roster(None, text)]


def questions(text, **options):
    return [(entry.prompt, *entry.keys) for entry in entries_in(text, **options)]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë O'Hara\nJosé Núñez",
        "\n  Zoë  O’Hara \r\n\r\nJosé Núñez\r\n",
        "1. Zoë O'Hara\n2. José Núñez",
        "Zoë O'Hara, José Núñez",
        "O'Hara, Zoë\nNúñez, José",
        "Year 3 register\nZoë O'Hara\nJosé Núñez",
        "Zoë\tO'Hara\tzoe@example.org\nJosé\tNúñez\tjose@example.org",
        "Name\nZoë O'Hara\nJosé Núñez",
        "Name\nO'Hara, Zoë\nNúñez, José",
        "Name,\nZoë O'Hara,\nJosé Núñez,",
        'ID,Student Name\n7,"O\'Hara, Zoë"\n8,"Núñez, José"\n,Total: 2',
        "Year 3;;\n;;\nSURNAME;First name;Born\nO'Hara;Zoë;01/02/2019\nNúñez;José;03/04/2019",
        "Name;Vorname\nO'Hara;Zoë\nNúñez;José",
    ],
)
def test_a_register_gives_the_same_names_however_it_is_laid_out(text):
    assert names_in(text) == NAMES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_short_file_keeps_its_accents_in_any_usual_encoding(encoding):
    for text in ("été\nélève\ngarçon", "año\nniño", "cœur", "Zoë"):
        assert text_of(ContentFile(text.encode(encoding), "list.csv")) == text


def test_workbooks_are_read():
    rows = [["Year 3"], [], ["First name", "Last name"], *(name.split() for name in NAMES)]
    assert names_in(text_of(workbook(*rows))) == NAMES
    [entry] = entries_in(text_of(workbook(["Question", "Answer", "Points"], ["7 × 8", 56, 2.0])), from_file=True)
    assert (entry.prompt, entry.keys, entry.points, entry.kind) == ("7 × 8", ["56"], 2, "number")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\3\4 and then nothing", "not an XLSX workbook"),
        (b"\xd0\xcf\x11\xe0\0\0\0\0\x81", "not a CSV, XLSX or text file"),
        (b"a" * (MAX_FILE_BYTES + 1), "larger than 2 MB"),
    ],
    ids=["damaged", "binary", "huge"],
)
def test_a_file_that_is_no_list_is_refused_by_name(data, cause):
    with pytest.raises(ValidationError, match=f"list.csv is {cause}"):
        text_of(ContentFile(data, "list.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "knee\nanswer\ndon't",
        "1. knee\r\n2) answer\r\n\r\n3.don’t\r\n",
        "• knee\n• answer\n• don't",
        "knee, answer, don't",
        "knee,\nanswer,\ndon't",
        "Week 3 spellings\nknee\nanswer\ndon't",
        "1\tknee\n2\tanswer\n3\tdon't",
        "Clue,Answer,Points\n,knee,1\n,answer,1\n,don't,1\nTotal,,3",
        "No.;Word\n1;knee\n2;answer\n3;don't",
    ],
)
@pytest.mark.parametrize("from_file", [False, True])
def test_a_word_list_gives_the_same_words_however_it_is_laid_out(text, from_file):
    assert questions(text, from_file=from_file) == [("", "knee"), ("", "answer"), ("", "don't")]


@pytest.mark.parametrize("from_file", [False, True])
@pytest.mark.parametrize("first", ["answer", "spelling", "key"])
def test_a_spelling_word_that_could_be_a_heading_is_kept(first, from_file):
    assert questions(f"{first}\nknee", from_file=from_file) == [("", first), ("", "knee")]


@pytest.mark.parametrize("top", ["Word", "WORDS", "words", "Spelling words", "Autumn 1\nWord"])
def test_a_heading_over_a_single_column_is_not_a_question(top):
    assert questions(f"{top}\nknee\nlamb", from_file=True) == [("", "knee"), ("", "lamb")]


@pytest.mark.parametrize(
    ("line", "kind", "question"),
    [
        ("grey / gray", "spelling", ("", "grey", "gray")),
        ("grey/gray", "spelling", ("", "grey", "gray")),
        ("ice cream", "spelling", ("", "ice cream")),
        ("The [knight] rode away.", "spelling", ("The ___ rode away.", "knight")),
        ("knight\tThe knight rode away.", "spelling", ("The ___ rode away.", "knight")),
        ("dog = chien", "spelling", ("dog", "chien")),
        ("Half of 1 = 1/2 / 0.5", "number", ("Half of 1", "1/2", "0.5")),
        ("3.5", "number", ("", "3.5")),
        ("1,000", "number", ("", "1,000")),
        ("-4", "number", ("", "-4")),
        ("Yes, please.", "sentence", ("", "Yes, please.")),
    ],
)
def test_each_way_of_writing_a_question(line, kind, question):
    assert (questions(line), entries_in(line)[0].kind) == ([question], kind)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no words"),
        ("knee\ncolour, color", "Line 2, “colour, color”, could be read in more than one way"),
        ("dog - chien\ncat - chat", "Line 1"),
        ("The [cat] and [dog]", "Line 1 has 2 words in"),
        ("Word,Points\nknee,lots", "Line 2: points"),
        ("knee\n" * 101, "101 questions"),
    ],
)
def test_an_unclear_list_is_refused_with_its_line(text, message):
    with pytest.raises(ValidationError, match=message):
        entries_in(text)


@given(
    st.text('ab1 ,;\t\n\r"=[]/|.-:\0é', max_size=30), st.sampled_from(["", "Word\n", "Name,Answer\n"]), st.booleans()
)
def test_any_text_gives_a_list_or_a_message(text, top, from_file):
    for read in (names_in, lambda text: entries_in(text, from_file=from_file)):
        try:
            found = read(top + text)
        except ValidationError as error:
            found = error.messages
        assert found
        assert all(found)
