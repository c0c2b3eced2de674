import contextlib

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st

from gradebook.exchange.rosters import EVERYONE, classes_in, one_class, read_roster
from gradebook.roster.names import Listed
from tests.exchange import files

ZOE, JOSE = Listed("Zoë O'Hara", "007", "zoe@example.org"), Listed("José Núñez", "012", "jose@example.org")


def everyone(data):
    return read_roster(ContentFile(data.encode() if isinstance(data, str) else data, "roster"))


def students(data, group=""):
    return one_class(everyone(data), group)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (files.EXCEL, [ZOE, JOSE]),
        (files.MOODLE, [ZOE, JOSE]),
        (files.USERS, [ZOE, JOSE]),
        (files.CLASSROOM, [ZOE._replace(school_id=""), JOSE._replace(school_id="")]),
        (files.CANVAS, [ZOE._replace(canvas_id="5501"), JOSE._replace(canvas_id="5502", email="")]),
    ],
    ids=["Excel", "Moodle", "OneRoster", "Google Classroom", "Canvas"],
)
def test_each_programs_roster_gives_its_students_and_nobody_else(text, expected, encoding):
    assert students(text.replace("\n", "\r\n").encode(encoding)) == expected


def test_a_workbook_keeps_the_zeros_that_its_ids_are_shown_with():
    rows = [["Year 3"], [], ["UPN", "Surname", "Forename", "Email"]]
    rows += [[7, "O'Hara", "Zoë", ZOE.email], [12, "Núñez", "José", JOSE.email]]
    assert students(files.workbook(*rows, id_format="000")) == [ZOE, JOSE]


@pytest.mark.parametrize("folder", ["", "export/"])
def test_a_oneroster_zip_offers_its_classes_with_only_their_current_students(folder):
    data = files.oneroster(folder)
    assert classes_in(everyone(data)) == {"Choir": 1, "English (3A)": 2, "English (3B)": 1}
    assert students(data, "English (3A)") == [ZOE, JOSE]
    assert students(data, EVERYONE) == [ZOE, JOSE, Listed("王小明", "u4")]


def test_a_whole_schools_list_is_narrowed_to_one_class_before_it_is_checked():
    text = "Name,Class\nAda,3A\nBen 🦄,3B\nCy,3A\n" + "Dee,4A\n" * 600
    assert students(text, "3A") == [Listed("Ada"), Listed("Cy")]


def test_row_numbers_and_a_parents_address_are_not_a_childs_identity():
    assert students("ID,Name,Parent email\n1,Ada,pat@example.org\n2,Ben,") == [Listed("Ada"), Listed("Ben")]


def test_a_repeated_row_is_one_child_only_if_it_has_an_id():
    assert [each.name for each in students("Name,ID\nAda,7\nAda,7.0\nSam,\nSam,")] == ["Ada", "Sam", "Sam"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (files.USERS_1_2, "Choose the whole ZIP"),
        (files.oneroster(), r"3 classes: Choir, English \(3A\), English \(3B\)"),
        (files.oneroster(enrollments="a,b\n1,2"), "enrollments.csv does not have OneRoster's headings"),
        (files.oneroster()[:300], "damaged"),
        (files.zipped({"photo.jpg": "x"}), "not an XLSX workbook or a OneRoster ZIP"),
        (files.oneroster(enrollments=files.ENROLLMENTS.replace("2019-10-15", "15/10/2019")), "15/10/2019"),
        ("Kid,Email\nAda,ada@example.org", "No heading on line 1 is for names"),
        ("Name,ID\nAda,7\nBen,7", "Ada and Ben both have the ID 7"),
        ("Name,ID\nAda,1.23457E+11", "rounded Ada's ID"),
        ("Name,ID\nAda," + "7" * 101, "too long"),
        ("Name\n???", "Save it as XLSX or CSV UTF-8"),
        ("Name\n" + "Ada\n" * 501, "501 names"),
        ("Name,ID\n", "no students' names"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "ZIP",
)
def test_a_roster_that_cannot_be_trusted_says_why(data, cause):
    with pytest.raises(ValidationError, match=cause):
        students(data)


@pytest.mark.filterwarnings("ignore")
@given(
    st.sampled_from([files.oneroster(), files.workbook(["Name"], ["Ada"])]), st.integers(0, 5000), st.binary(max_size=3)
)
def test_damage_anywhere_gives_students_or_a_message(data, at, garbage):
    at %= len(data)
    with contextlib.suppress(ValidationError):
        assert all(each.name for each in students(data[:at] + garbage + data[at + len(garbage) :], EVERYONE))
