import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.books.names import rank, share_out
from recognition.books.scanning import scan
from tests.books.homework import NUMBERED, lines_of, page_of, photo_of

ROSTER = ["Sam Jones", "Sam King", "Zoé Martin", "Dan Wood", "Rose Patel", "Chen, Olivia", "Benjamin Lee", "Ben Khan"]


def owner(*rows):
    [index] = share_out([rank(lines_of(*rows), ROSTER)])
    return None if index is None else ROSTER[index]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Name: Sam Jones", "Sam Jones"),
        ("Sam K.", "Sam King"),
        ("Zoe 12/3/27", "Zoé Martin"),
        ("Name:\tDan", "Dan Wood"),
        ("name: rose", "Rose Patel"),
        ("Olivia Chen", "Chen, Olivia"),
    ],
)
def test_a_name_is_known_however_the_child_writes_it(written, name):
    assert owner(written, "Spelling test", "1|because") == name


@pytest.mark.parametrize("written", ["Sam", "Name: Sam", "Ben", "Dana", "Dan Smith", "rose", "1|Rose", "Monday", ""])
def test_the_teacher_is_asked_about_two_sams_a_stranger_or_no_name(written):
    assert owner(written, "because", "friend") is None


def test_two_pages_with_one_name_are_both_asked_about():
    pages = [rank(lines_of(name), ROSTER) for name in ("Dan", "Dan Wood", "Zoé", "Sam Jones", "Sam")]
    assert share_out(pages) == [None, None, 2, 0, None]


@given(st.lists(st.lists(st.floats(0, 1), min_size=3, max_size=3), max_size=6))
def test_no_student_gets_two_pages(pages):
    owners = [each for each in share_out(pages) if each is not None]
    assert len(owners) == len(set(owners))


def test_a_name_is_read_from_a_photo(reader):
    lines = scan(photo_of(page_of(["Name: Sam King\t12/3/27", *NUMBERED[:4]])), reader).lines
    assert share_out([rank(lines, ROSTER)]) == [1]
