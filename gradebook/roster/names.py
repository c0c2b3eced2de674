"""Students, from a pasted list or a register exported by another program."""

import re
from typing import NamedTuple

from django.core.exceptions import ValidationError

from worksheets.tables import Row, Table, cell_at, column_names, counts_up, headed_table, heading, rows_in, unnumbered

COLUMNS = column_names(
    name="name names fullname student students studentname studentsname pupil pupils pupilname child childname "
    "childsname learner displayname eleve alumno schuler 姓名",
    first="first firstname firstnames forename legalforename givenname preferredname studentfirstname "
    "prenom nombre vorname",
    last="last lastname surname legalsurname familyname studentlastname nom nomdefamille apellido apellidos nachname",
    school_id="studentid studentnumber studentno pupilid schoolstudentid sisid sisuserid idnumber identifier upn "
    "admissionnumber admissionno adno idnummer numerodidentification numerodeid 学号",
    id="id",
    sourced_id="sourcedid",
    login="sisloginid",
    email="email emailaddress studentemail studentemailaddress emailadresse adresseemail adressedecourriel courriel "
    "correo correoelectronico direcciondecorreo direcciondecorreoelectronico",
    role="role",
    status="status",
    group="class classname section form reg reggroup registrationgroup tutorgroup homeroom klasse classe clase 班级",
    grades="grades",
)
NAMING = {"name", "first", "last"}
WITHDRAWN = {"tobedeleted", "inactive"}

_ADULTS = {"teacher", "editingteacher", "ta", "aide", "staff", "administrator", "parent", "guardian", "observer"}
# Rows that a gradebook puts among its students. Canvas's Test Student is the teacher's own view of the course.
_NOT_STUDENTS = {"date", "fecha", "datum", "points", "puntos", "punkte", "pointspossible", "classaverage", "average"}
_TEST_STUDENT = "Test Student"
_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}")
_WHOLE = re.compile(r"^(\d+)\.0$")  # An ID that has been through a program as a number.
_HAN = re.compile("[\u4e00-\u9fff]+")
_NOT_A_NAME = re.compile(r"[\d@]|^[MF]$|^(?i:male|female)$")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_TITLE = re.compile(r":$|\b(?:class|year|grade|room|roster|register|list|students|pupils)\b", re.IGNORECASE)
_TOTAL = re.compile(r"total\b", re.IGNORECASE)


class Listed(NamedTuple):
    """A student as a roster gives them. `group` is their class in that roster, if it says."""

    name: str
    school_id: str = ""
    email: str = ""
    canvas_id: str = ""
    group: str = ""


def students_in(text: str) -> list[Listed]:
    table = headed_table(text, COLUMNS, NAMING)
    if not table and (nameless := headed_table(text, COLUMNS, {"school_id", "email"})):
        raise ValidationError(f"No heading on line {nameless.header.line} is for names. Head their column “Name”.")
    listed = _headed(table) if table else _unheaded(text)
    return [each for each in listed if each.name and not _TOTAL.match(each.name)]


def _headed(table: Table) -> list[Listed]:
    columns = dict(table.columns)
    if "sourced_id" in columns and "role" not in columns:
        raise ValidationError("This OneRoster file does not say who is a student. Choose the whole ZIP instead.")
    if "login" in columns and "id" in columns:
        columns["canvas_id"] = columns.pop("id")  # Only Canvas has both, and its ID is a number of its own.
    rows = [row for row in table.rows if _is_student(row, columns)]
    if "id" in columns and counts_up(cell_at(row, columns["id"]) for row in rows):
        del columns["id"]  # Row numbers move to other children when one joins.
    return [listed_at(row, columns) for row in rows]


def _is_student(row: Row, columns: dict[str, int]) -> bool:
    role, status = (heading(cell_at(row, columns.get(column))) for column in ("role", "status"))
    if "sourced_id" in columns:
        return role == "student" and status not in WITHDRAWN
    student = listed_at(row, columns)
    if "canvas_id" in columns and student.name == _TEST_STUDENT:
        return False
    is_label = heading(student.name) in _NOT_STUDENTS and not student.email
    return bool(student.name) and not is_label and not _TOTAL.match(student.name) and role not in _ADULTS


def listed_at(row: Row, columns: dict[str, int]) -> Listed:
    def cell(*choices: str) -> str:
        return next(filter(None, (cell_at(row, columns.get(column)) for column in choices)), "")

    name, first, last = cell("name"), cell("first"), cell("last")
    if "first" in columns and ("last" in columns or first not in name):
        last = last or name  # Beside Vorname, a German "Name" is the surname.
        name = last + first if _HAN.fullmatch(last + first) else f"{first} {last}".strip()
    else:
        name = _first_name_first(name or last)
    grade = cell("grades") if "sourced_id" in columns else ""
    group = cell("group") or (grade and f"Grade {grade}")
    email = _email_among([cell("email"), cell("login")])
    school_id, canvas_id = (
        _WHOLE.sub(r"\1", each) for each in (cell("school_id", "sourced_id", "id"), cell("canvas_id"))
    )
    return Listed(name, school_id, email, canvas_id, group)


def _unheaded(text: str) -> list[Listed]:
    # A comma with a space after it is how people write "Last, First". Without one, it parts columns.
    separator = next((each for each in "\t;|" if each in text), "," if re.search(r",(?! )", text) else "\t")
    rows = rows_in(text, separator)
    if len(rows) == 1 and not _email_among(rows[0].cells):
        pieces = [piece.strip() for cell in rows[0].filled for piece in cell.split(",") if piece.strip()]
        if len(pieces) > 2 or all(" " in piece for piece in pieces):
            return [Listed(unnumbered(piece)) for piece in pieces]
    start = next((at for at, row in enumerate(rows) if len(row.filled) > 1 or not _TITLE.search(row.filled[0])), -1)
    return [Listed(_first_name_first(_joined(row.filled)), email=_email_among(row.cells)) for row in rows[start:]]


def _email_among(cells: list[str]) -> str:
    return next(filter(_EMAIL.fullmatch, cells), "")


def _joined(cells: list[str]) -> str:
    if len(cells) == 1:
        return unnumbered(cells[0]).rstrip(",")
    parts = [cell for cell in cells if not _NOT_A_NAME.search(cell)]
    return " ".join(parts[:1] if parts and "," in parts[0] else parts)


def _first_name_first(name: str) -> str:
    last, comma, first = (part.strip() for part in name.partition(","))
    return f"{first} {last}" if comma and first and "," not in first and not _SUFFIX.fullmatch(first) else name
