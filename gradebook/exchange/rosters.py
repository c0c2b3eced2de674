"""From what a teacher pastes or uploads to the students of one class."""

import re
from collections import Counter
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.core.files import File

from gradebook.exchange import oneroster
from gradebook.roster.enrolling import check_ids_differ
from gradebook.roster.models import MAX_NAME_LENGTH, MAX_STUDENTS, Student
from gradebook.roster.names import Listed, students_in
from worksheets.keys import check_printable
from worksheets.tables import ZIP_START, text_of
from worksheets.workbooks import unzipping

EVERYONE = "*"
IDENTIFIERS = ("canvas_id", "school_id", "email")  # The surest first.

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")


def read_roster(file: File | None, typed: str = "") -> list[Listed]:
    """Everyone in it, of whatever class."""
    listed = (_in_file(file) if file else []) + students_in(typed)
    if not listed:
        raise ValidationError("There are no students' names here. Put one on each line.")
    return listed


def _in_file(file: File) -> list[Listed]:
    if file.size > oneroster.MAX_ZIP_BYTES:
        megabytes = oneroster.MAX_ZIP_BYTES // 10**6
        raise ValidationError(f"{file.name} is larger than {megabytes} MB, far more than a roster needs.")
    if (data := file.read()).startswith(ZIP_START):
        with unzipping(data, f"{file.name} is damaged or password-protected. Save it again, or as CSV.") as archive:
            files = oneroster.files_in(archive)
            if "users.csv" in files:
                return oneroster.students_of(archive)
            if "workbook.xml" not in files:
                raise ValidationError(f"{file.name} is not an XLSX workbook or a OneRoster ZIP. Save the list as CSV.")
    file.seek(0)
    return students_in(text_of(file))


def classes_in(listed: Sequence[Listed]) -> dict[str, int]:
    """The classes to choose between, with their sizes. Empty when there is no choice to make."""
    sizes = Counter(each.group for each in listed if each.group)
    return dict(sorted(sizes.items())) if len(sizes) > 1 else {}


def one_class(listed: Sequence[Listed], group: str = "") -> list[Listed]:
    """Each student of `group` once, checked and ready to match. Those with no class are kept for the teacher to see."""
    if (classes := classes_in(listed)) and group != EVERYONE:
        if group not in classes:
            raise ValidationError(f"Choose one of this roster's {len(classes):,} classes: {_some_of([*classes])}.")
        listed = [each for each in listed if each.group in (group, "")]
    students = _once_each(listed)
    if len(students) > MAX_STUDENTS:
        raise ValidationError(f"There are {len(students):,} names here. A class holds at most {MAX_STUDENTS}.")
    for student in students:
        _check(student)
    check_ids_differ(students)
    return students


def _some_of(names: list[str]) -> str:
    return ", ".join(name[:60] for name in names[:20]) + ("…" if len(names) > 20 else "")


def _once_each(listed: Sequence[Listed]) -> list[Listed]:
    """Two rows with a name alone are namesakes. With an ID or an address too, they are one child."""
    students = (each._replace(group="") for each in listed)
    return list({each if any(each[1:]) else at: each for at, each in enumerate(students)}.values())


def _check(student: Listed) -> None:
    name = student.name
    if len(name) > MAX_NAME_LENGTH:
        raise ValidationError(f"“{name[:30]}…” is longer than {MAX_NAME_LENGTH} characters.")
    if "??" in name:
        raise ValidationError(f"“{name}” lost its letters when the file was saved. Save it as XLSX or CSV UTF-8.")
    check_printable(name)
    if _ROUNDED.fullmatch(student.school_id):
        raise ValidationError(f"A spreadsheet has rounded {name}'s ID to {student.school_id}. Use the original file.")
    for identifier in IDENTIFIERS:
        field = Student._meta.get_field(identifier)
        if len(getattr(student, identifier)) > field.max_length:  # type: ignore[union-attr, operator]
            raise ValidationError(f"{name}'s ID or e-mail address is too long to be one.")
