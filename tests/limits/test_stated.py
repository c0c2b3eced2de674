import re
from pathlib import Path

from gradebook.blanks.preparing import MOST_PAGES
from gradebook.capture import shots
from gradebook.exchange import oneroster
from gradebook.feedback.forms import MAX_COMMENT_LENGTH
from gradebook.intake import claims, pipeline, receiving
from gradebook.marking.models import MAX_WRITTEN_LENGTH
from gradebook.models import SchoolClass, Student
from gradebook.roster.models import MAX_STUDENTS
from penmark.gateway import MAX_REQUEST_BYTES
from recognition.pages import files
from worksheets import limits, tables, workbooks
from worksheets.models import Question, Worksheet

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"


def longest(model, field):
    return model._meta.get_field(field).max_length


IN_THE_CODE = {
    "An uploaded file": receiving.MAX_FILE_BYTES,
    "One request": MAX_REQUEST_BYTES,
    "A photo from the camera page": shots.MAX_SHOT_BYTES,
    "Photos from one paired phone": shots.MAX_SHOTS_A_PHONE,
    "A JPEG": files.MAX_JPEG_PIXELS,
    "Any other picture": files.MAX_PIXELS,
    "Either side of a picture": files.MAX_SIDE,
    "Pages in a PDF or TIFF": files.MAX_PAGES,
    "Pages of your own blank worksheet": MOST_PAGES,
    "Files in a ZIP": files.MAX_ZIP_FILES,
    "One file in a ZIP": files.MAX_MEMBER_BYTES,
    "A whole ZIP": files.MAX_ZIP_BYTES,
    "How far a ZIP may swell": files.MAX_SWELLING,
    "A CSV": limits.MAX_FILE_BYTES,
    "Rows in it": limits.MAX_LINES,
    "A OneRoster ZIP": oneroster.MAX_ZIP_BYTES,
    "Rows in each of its files": oneroster.MAX_ROWS,
    "Cells in any one table": tables.MAX_CELLS,
    "An XLSX file": limits.MAX_UNPACKED_BYTES,
    "Sheets in an XLSX file": limits.MAX_SHEETS,
    "Rows in all the empty sheets before the list": workbooks.MAX_ROWS_PASSED,
    "Columns read from a sheet": limits.MAX_COLUMNS,
    "XML tags for an XLSX file's cells": workbooks.MAX_CELL_TAGS,
    "XML tags for its styles and everything else": workbooks.MAX_OTHER_TAGS,
    "Students in a class": MAX_STUDENTS,
    "Questions on a worksheet": limits.MAX_QUESTIONS,
    "Accepted answers to a question": limits.MAX_ACCEPTED_ANSWERS,
    "Points for a question": limits.MAX_POINTS,
    "A student's name": longest(Student, "name"),
    "A student's ID": longest(Student, "school_id"),
    "A class's name": longest(SchoolClass, "name"),
    "A worksheet's title": longest(Worksheet, "title"),
    "A worksheet's instructions": longest(Worksheet, "instructions"),
    "A prompt": longest(Question, "prompt"),
    "An answer in the key": limits.MAX_ANSWER_LENGTH,
    "What a teacher types as a child's answer": MAX_WRITTEN_LENGTH,
    "A comment to a student": MAX_COMMENT_LENGTH,
    "Time for one page": claims.TIME_LIMIT,
    "Tries at one page": pipeline.MAX_ATTEMPTS,
}


def test_the_stated_limits_are_the_ones_in_force():
    rows = re.findall(r"^\| ([^|,;]+)[^|]* \| ([\d,]+) ?(\w*) \|$", PAGE.read_text(), re.MULTILINE)
    scale = {"MB": 10**6, "megapixels": 10**6}
    assert {what: int(number.replace(",", "")) * scale.get(unit, 1) for what, number, unit in rows} == IN_THE_CODE
