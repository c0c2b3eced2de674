"""A school's classes, from a OneRoster 1.0, 1.1 or 1.2 ZIP."""

import re
import zipfile
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from django.core.exceptions import ValidationError
from django.utils import timezone

from gradebook.roster.names import COLUMNS, NAMING, WITHDRAWN, Listed, listed_at, students_in
from recognition.zips import read_member
from worksheets.limits import MAX_UNPACKED_BYTES
from worksheets.tables import Table, cell_at, column_names, decoded, headed_table, heading

MAX_ZIP_BYTES = 10_000_000
MAX_ROWS = 100_000

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_CLASSES = column_names(id="sourcedid", status="status", title="title", code="classcode")
_ENROLLMENTS = column_names(of="classsourcedid", user="usersourcedid", role="role", status="status", end="enddate")


def files_in(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """By name alone: zipping a folder puts the files inside it."""
    return {PurePosixPath(entry.filename.replace("\\", "/")).name.lower(): entry for entry in archive.infolist()}


def students_of(archive: zipfile.ZipFile) -> list[Listed]:
    """Each student once for each of their classes. Only an enrolment as a student counts, so no adult does."""
    files = files_in(archive)
    needed: dict[str, zipfile.ZipInfo] = {
        name: files[name] for name in ("users.csv", "classes.csv", "enrollments.csv") if name in files
    }
    if sum(entry.file_size for entry in needed.values()) > MAX_UNPACKED_BYTES:
        raise ValidationError(f"This roster unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Export one school.")

    def text(name: str) -> str:
        return decoded(read_member(archive, needed[name]), name)

    if len(needed) < 3:
        return students_in(text("users.csv"))
    titles = _titles(_table(text("classes.csv"), "classes.csv", _CLASSES, {"id", "title"}))
    enrolled = _enrolled(_table(text("enrollments.csv"), "enrollments.csv", _ENROLLMENTS, {"of", "user", "role"}))
    users = _table(text("users.csv"), "users.csv", COLUMNS, {"sourced_id"} | NAMING - {"name"})
    people = {cell_at(row, users.columns["sourced_id"]): listed_at(row, users.columns) for row in users.rows}
    return [people[user]._replace(group=titles[of]) for of, user in enrolled if of in titles and user in people]


def _table(text: str, name: str, headings: dict[str, str], needed: set[str]) -> Table:
    """Without the rows that have been withdrawn."""
    try:
        table = headed_table(text, headings, needed, MAX_ROWS)
    except ValidationError as error:
        raise ValidationError(f"{name}: {error.message}") from error
    if not table or not needed <= set(table.columns):
        raise ValidationError(f"{name} does not have OneRoster's headings. Export the roster again.")
    status = table.columns.get("status")
    return table._replace(rows=[row for row in table.rows if heading(cell_at(row, status)) not in WITHDRAWN])


def _values(table: Table, *columns: str) -> list[list[str]]:
    return [[cell_at(row, table.columns.get(column)) for column in columns] for row in table.rows]


def _titles(classes: Table) -> dict[str, str]:
    """By each class's ID. Classes that share a title are told apart by their code, or failing that by the ID."""
    rows = _values(classes, "id", "title", "code")
    titles, codes = Counter(title for _, title, _ in rows), Counter((title, code) for _, title, code in rows)
    return {
        key: title if title and titles[title] == 1 else f"{title} ({code if code and codes[title, code] == 1 else key})"
        for key, title, code in rows
    }


def _enrolled(enrollments: Table) -> list[tuple[str, str]]:
    """Class and user. A student whose enrolment has ended, ahead of their classmates', has left."""
    today = timezone.localdate().isoformat()
    ends: dict[str, dict[str, str]] = defaultdict(dict)
    for of, user, role, end in _values(enrollments, "of", "user", "role", "end"):
        if heading(role) == "student":
            if end and not _DATE.match(end):
                raise ValidationError(f"enrollments.csv ends one on “{end[:30]}”. OneRoster's dates are like {today}.")
            until = min(end or today, today)
            ends[of][user] = max(until, ends[of].get(user, ""))
    last = {of: max(users.values()) for of, users in ends.items()}
    return [(of, user) for of, users in ends.items() for user, until in users.items() if until == last[of]]
