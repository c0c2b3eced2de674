import csv
import io
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from gradebook.exchange.exports import Shape, export_assignment, export_class
from gradebook.exchange.matching import plan
from gradebook.exchange.rosters import read_roster
from gradebook.exchange.spreadsheets import excel_csv, plain_csv, xlsx
from gradebook.marking.marks import tally
from gradebook.models import Answer
from gradebook.practice.models import Mode
from gradebook.practice.retests import set_retest
from gradebook.practice.rounds import make_practice
from gradebook.privacy.models import Entry
from gradebook.roster.names import Listed
from tests.classroom import DAY, give, make_class, make_teacher, signed_in, type_in

CHILDREN = [
    Listed("=Ada", "007", "ada@example.org", "5501"),
    Listed("Ben", "12", "ben@example.org"),
    Listed("Cy", "13", "cy@example.org"),
    Listed("Zoë", "14", "zoe@example.org"),
    Listed("王小明"),
]
TITLE = "Spellings 2026-09-18"


@pytest.fixture
def marked(teacher):
    """Ada and Xiaoming are marked, Ben has an answer to check, Cy is excused and Zoë was away."""
    given = give(make_class(teacher, CHILDREN), "rabbit\nHalf of 1.5 = 3/4", kind="vocabulary")
    ada, ben, cy, _, ming = given.works.all()
    type_in(ada, ["rabit", "3/4"])
    type_in(ming, ["=1+1", ""])
    _, unsure = type_in(ben, ["rabbit", "1"])
    Answer.objects.filter(pk=unsure.pk).update(outcome="review", verified_text=None, letters=None, read_text="3/9")
    tally(ben)
    type_in(cy, ["", ""])
    given.works.filter(pk=cy.pk).update(excused=True)
    return given


def lines(download):
    return download.data.decode().splitlines()


def cells(data):
    return [list(row) for row in load_workbook(io.BytesIO(data)).active.iter_rows(values_only=True)]


def test_a_workbook_has_numbers_only_for_final_scores(teacher, marked):
    rows = cells(export_assignment(teacher, marked, Shape.XLSX).data)
    assert [row[:2] + row[3:7] for row in rows] == [
        ["Student", "Student ID", "Points", "Out of", "Percent", "Status"],
        ["=Ada", "007", 1.5, 2, 75, "Final"],
        ["Ben", "12", "1 (provisional)", 2, "50 (provisional)", "Provisional: 1 to check"],
        ["Cy", "13", "Excused", 2, None, "Excused"],
        ["Zoë", "14", "Not handed in", 2, None, "Not handed in"],
        ["王小明", None, 0, 2, 0, "Final"],
    ]
    assert [row[8:] for row in rows] == [
        ["Q1: rabbit", "Q1 points", "Q2: 3/4", "Q2 points"],
        ["rabit", 0.5, "3/4", 1],
        ["rabbit", 1, "3/9 (unsure)", "To check"],
        [None] * 4,
        [None] * 4,
        ["=1+1", 0, None, 0],
    ]


def test_a_csv_keeps_accents_zeros_and_fractions_in_excel(teacher, marked):
    header, ada, *_, ming = lines(export_assignment(teacher, marked, Shape.CSV))
    assert header.startswith("\ufeffStudent,")
    assert ada == '\'=Ada,"=""007""",ada@example.org,1.5,2,75,Final,,rabit,0.5,"=""3/4""",1'
    assert ming == "王小明,,,0,2,0,Final,,'=1+1,0,,0"
    assert ';ada@example.org;"1,5";2;75;' in lines(export_assignment(teacher, marked, Shape.CSV_SEMICOLON))[1]


def test_canvas_gets_final_scores_and_excuses_only(teacher, marked):
    assert lines(export_assignment(teacher, marked, Shape.CANVAS)) == [
        f"Student,ID,SIS User ID,SIS Login ID,Section,{TITLE}",
        "Points Possible,,,,,2",
        "'=Ada,5501,007,ada@example.org,,1.5",
        "Cy,,13,cy@example.org,,EX",
        "王小明,,,,,0",
    ]


def test_canvas_is_never_left_to_guess_between_namesakes(teacher):
    given = give(make_class(teacher, ["Sam", "Sam"]), "knee", title="Final Score")
    for work, text in zip(given.works.all(), ["knee", "nee"], strict=True):
        type_in(work, [text])
    header, _, *rows = lines(export_assignment(teacher, given, Shape.CANVAS))
    assert (header.split(",")[-1], rows) == ("Final score 2026-09-18", ["Sam (1),,,,,1", "Sam (2),,,,,0"])
    with pytest.raises(ValidationError, match="Moodle needs each student's e-mail address or ID"):
        export_assignment(teacher, given, Shape.MOODLE)


def test_moodle_gets_final_percentages_for_those_it_can_find(teacher, marked, web):
    type_in(give(marked.school_class, "knee").works.get(student__name="Ben"), ["knee"])
    assert lines(export_class(teacher, marked.school_class, Shape.MOODLE)) == [
        f"Email address,Full name,{TITLE} (%),{TITLE} #2 (%)",
        "ada@example.org,'=Ada,75,-",
        "ben@example.org,Ben,-,100",
    ]
    page = web.get(f"/assignments/{marked.pk}/export/").text
    assert "王小明 will be left out" in page
    assert "1 score is still provisional" in page


def test_a_period_averages_only_final_scores(teacher, marked):
    school_class = marked.school_class
    for days in (7, 70):
        later = give(school_class, "knee", DAY + timedelta(days))
        later.works.filter(student__name="Cy").delete()
        for work in later.works.all()[:2]:
            type_in(work, ["knee"])
    rows = cells(export_class(teacher, school_class, Shape.XLSX, DAY, DAY + timedelta(7)).data)
    assert [row[3:] for row in rows[:5]] == [
        [f"{TITLE} (out of 2)", "Spellings 2026-09-25 (out of 1)", "Average of final scores (%)"],
        [1.5, 1, 87.5],
        ["1 (provisional)", 1, 100],
        ["Excused", None, None],
        ["Not handed in", "Not handed in", None],
    ]


def test_a_retest_is_exported_but_left_out_of_the_average_as_on_the_dashboards(teacher, school_class, work):
    type_in(work, ["nee", "rabbit", "frend"])
    retest = set_retest(make_practice(school_class, [work.student], Mode.STUDENT, "en", DAY), teacher, DAY)
    again = retest.works.get()
    type_in(again, [question.keys[0] for question in again.questions()])
    header, ada, *_ = cells(export_class(teacher, school_class, Shape.XLSX, None, None).data)
    assert (header[-1], ada[3], ada[-1]) == ("Average of final scores, without retests (%)", 1, 33.3)
    assert ada[4] > 0


def test_a_retest_gives_each_student_their_own_questions(teacher, assignment):
    ada, ben, cy = assignment.works.all()
    cy.delete()
    assignment.worksheet.questions.update(variant=1)
    assignment.worksheet.questions.filter(number=3).update(variant=2, number=1)
    for work, variant, texts in [(ada, 1, ["knee", "rabit"]), (ben, 2, ["friend"])]:
        work.variant = variant
        work.save()
        type_in(work, texts)
    _, first, second = cells(export_assignment(teacher, assignment, Shape.XLSX).data)
    assert first[3:6] + first[8:] == [1, 2, 50, "knee", "knee", 1, "rabbit", "rabit", 0]
    assert second[3:6] + second[8:] == [1, 1, 100, "friend", "friend", 1, None, None, None]
    marks = lines(export_assignment(teacher, assignment, Shape.CANVAS))[1:]
    assert marks == ["Points Possible,,,,,100", "Ada,,,,,50", "Ben,,,,,100"]


@pytest.mark.parametrize("shape", [Shape.XLSX, Shape.CSV, Shape.CSV_SEMICOLON, Shape.CANVAS, Shape.MOODLE])
def test_an_export_reads_back_as_the_same_students_in_a_few_queries(
    teacher, marked, shape, django_assert_max_num_queries
):
    with django_assert_max_num_queries(6):
        download = export_assignment(teacher, marked, shape)
    planned = plan(read_roster(ContentFile(download.data, download.name)), marked.school_class.students.all())
    assert {change.note for change in planned.changes} == {"Already in the class"}


def test_only_the_classs_teachers_export_and_each_time_is_logged(marked, web):
    colleague = make_teacher("colleague")
    marked.school_class.teachers.add(colleague)
    outsider = signed_in(make_teacher("outsider"))
    for address in (f"/assignments/{marked.pk}/export/", f"/classes/{marked.school_class_id}/export/"):
        assert outsider.get(address, {"shape": "csv"}).status_code == 404
        for client in (web, signed_in(colleague)):
            assert client.get(address, {"shape": "csv"})["Content-Disposition"].startswith(
                'attachment; filename="Year 3'
            )
    assert "Nothing was marked" in web.get(address, {"shape": "csv", "since": "2030-01-01"}).text
    assert "Enter a valid date" in web.get(address, {"shape": "csv", "since": "soon"}).text
    exports = Entry.objects.filter(action__startswith="exported").order_by("pk")
    assert [entry.teacher.username for entry in exports] == ["rivera", "colleague"] * 2


@pytest.mark.parametrize(
    "text", ["007", "3/4", "1-2", "12:30", "1e5", "123456789012", "May 5", "TRUE", "-4", "1,5", "5%"]
)
def test_what_excel_would_convert_is_kept_as_text(text):
    assert next(csv.reader([excel_csv([[text]]).decode("utf-8-sig")])) == [f'="{text}"']


@given(st.text("=+-@\t\r\n ,;\"'|A1(", min_size=1, max_size=8))
def test_no_text_becomes_a_formula(text):
    for data, separator in [(excel_csv([[text]]), ","), (excel_csv([[text]], True), ";"), (plain_csv([[text]]), ",")]:
        [[cell]] = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator)
        quoted = cell == f'="{text}"' and '"' not in text
        assert quoted or cell == "-" or (cell.endswith(text) and not cell.lstrip(" ").startswith(tuple("=+-@\t\r")))


def test_a_workbook_holds_no_formula_or_error():
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "#N/A", "007", "3/4"]
    [row] = load_workbook(io.BytesIO(xlsx([texts]))).active.rows
    assert [(cell.value, cell.data_type) for cell in row] == [(text, "s") for text in texts]
