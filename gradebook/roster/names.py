"""Students' names, from a pasted list or a register exported by another program."""

import re

from django.core.exceptions import ValidationError

from gradebook.roster.models import MAX_NAME_LENGTH, MAX_STUDENTS
from worksheets.keys import check_printable
from worksheets.tables import Row, cell_at, column_names, headed_table, rows_in, unnumbered

COLUMNS = column_names(
    name="name names fullname student students studentname studentsname pupil pupils pupilname child childname "
    "childsname learner displayname eleve alumno schuler",
    first="first firstname firstnames forename legalforename givenname preferredname studentfirstname "
    "prenom nombre vorname",
    last="last lastname surname legalsurname familyname studentlastname nom nomdefamille apellido apellidos nachname",
)
_NOT_A_NAME = re.compile(r"[\d@]|^[MF]$|^(?i:male|female)$")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_TITLE = re.compile(r":$|\b(?:class|year|grade|room|roster|register|list|students|pupils)\b", re.IGNORECASE)
_TOTAL = re.compile(r"total\b", re.IGNORECASE)


def names_in(text: str) -> list[str]:
    if table := headed_table(text, COLUMNS, {"name", "first", "last"}):
        named = [(row.line, _headed_name(row, table.columns)) for row in table.rows]
    else:
        named = _unheaded_names(text)
    named = [(line, name) for line, name in named if name and not _TOTAL.match(name)]
    if not named:
        raise ValidationError("There are no names here. Put one on each line.")
    if len(named) > MAX_STUDENTS:
        raise ValidationError(f"There are {len(named):,} names here. A class holds at most {MAX_STUDENTS}.")
    for line, name in named:
        if len(name) > MAX_NAME_LENGTH:
            raise ValidationError(f"Line {line}: “{name[:30]}…” is longer than {MAX_NAME_LENGTH} characters.")
        check_printable(name)
    return [name for _, name in named]


def _headed_name(row: Row, columns: dict[str, int]) -> str:
    name, first, last = (cell_at(row, columns.get(column)) for column in ("name", "first", "last"))
    if "first" in columns and ("last" in columns or first not in name):
        return f"{first} {last or name}".strip()  # Beside Vorname, a German "Name" is the surname.
    return _first_name_first(name or last)


def _unheaded_names(text: str) -> list[tuple[int, str]]:
    # A comma with a space after it is how people write "Last, First". Without one, it parts columns.
    separator = next((each for each in "\t;|" if each in text), "," if re.search(r",(?! )", text) else "\t")
    rows = rows_in(text, separator)
    if len(rows) == 1:
        pieces = [piece.strip() for cell in rows[0].filled for piece in cell.split(",") if piece.strip()]
        if len(pieces) > 2 or all(" " in piece for piece in pieces):
            return [(rows[0].line, unnumbered(piece)) for piece in pieces]
    while len(rows) > 1 and len(rows[0].filled) == 1 and _TITLE.search(rows[0].filled[0]):
        rows = rows[1:]
    return [(row.line, _first_name_first(_joined(row.filled))) for row in rows]


def _joined(cells: list[str]) -> str:
    if len(cells) == 1:
        return unnumbered(cells[0]).rstrip(",")
    parts = [cell for cell in cells if not _NOT_A_NAME.search(cell)]
    return " ".join(parts[:1] if parts and "," in parts[0] else parts)


def _first_name_first(name: str) -> str:
    last, comma, first = (part.strip() for part in name.partition(","))
    return f"{first} {last}" if comma and first and "," not in first and not _SUFFIX.fullmatch(first) else name
