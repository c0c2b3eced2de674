"""Which of a roster's students the class already has: by ID, then by e-mail address, then by name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from gradebook.exchange.rosters import IDENTIFIERS
from gradebook.roster.enrolling import UNIQUE_IDS
from gradebook.roster.models import Student
from gradebook.roster.names import Listed
from recognition.reader.rules import without_accents

T = TypeVar("T")
LABELS = {"canvas_id": "Canvas ID", "school_id": "ID", "email": "e-mail"}
UNCHANGED = "Already in the class"
WHICH_NAMESAKE = "Shares a name. Say which student this is, and tick."


class Change(NamedTuple):
    """With no `student`, someone new. One that is not `sure` is made only if a teacher says so."""

    listed: Listed
    student: Student | None = None
    note: str = ""
    sure: bool = True


class Plan(NamedTuple):
    changes: list[Change]  # One for each student listed, in order.
    absent: list[Student]  # In the class, and not in the roster.

    def summary(self) -> str:
        kinds = Counter(_kind(change) for change in self.changes)
        order = ("new", "to update", "for you to decide", "unchanged")
        return ", ".join(f"{kinds[kind]} {kind}" for kind in order if kinds[kind]) + "."


def _kind(change: Change) -> str:
    if not change.sure:
        return "for you to decide"
    return "new" if not change.student else "unchanged" if change.note == UNCHANGED else "to update"


def plan(listed: Sequence[Listed], students: Iterable[Student]) -> Plan:
    free = sorted(students, key=lambda student: (student.has_left, student.namesake, student.pk))
    trusted = _same_numbering(listed, free)
    names = {_loosely(student.name) for student in free}
    found: dict[int, Change] = {}

    def pairs(key: Callable[[Listed | Student], str]) -> list[tuple[list[int], list[Student]]]:
        """The rows and the students, still unmatched, that share each value."""
        taken = {change.student for change in found.values()}
        rows = _grouped((key(each), at) for at, each in enumerate(listed) if at not in found)
        known = _grouped((key(student), student) for student in free if student not in taken)
        return [(rows[value], known[value]) for value in rows if value and value in known]

    for field in IDENTIFIERS:
        for [at, *more], [student, *others] in pairs(lambda each: _identifier(each, field)):  # noqa: B023
            if not (more or others or _differ(listed[at], student, trusted)):  # Twins can share a parent's address.
                found[at] = _identified(listed[at], student, field, names)
    for key in (lambda each: each.name.casefold(), lambda each: _loosely(each.name)):
        for rows, namesakes in pairs(key):
            found |= _by_name({at: listed[at] for at in rows}, namesakes, trusted)
    taken = {change.student for change in found.values()}
    changes = [found.get(at) or Change(each, note="New") for at, each in enumerate(listed)]
    return Plan(changes, [student for student in free if student not in taken and not student.has_left])


def updates(listed: Listed, student: Student) -> dict[str, str]:
    """The identifiers that the roster adds or changes. It never takes one away."""
    return {
        field: getattr(listed, field)
        for field in IDENTIFIERS
        if getattr(listed, field) and _identifier(listed, field) != _identifier(student, field)
    }


def _same_numbering(listed: Sequence[Listed], students: Sequence[Student]) -> list[str]:
    """The IDs that tell children apart. When a roster shares none with the class, another system numbered it."""
    fields = []
    for field in UNIQUE_IDS:
        given = {_identifier(each, field) for each in listed} - {""}
        if len(given) == 1 or given & {_identifier(student, field) for student in students}:
            fields.append(field)
    return fields


def _differ(listed: Listed, student: Student, trusted: list[str]) -> bool:
    return any(getattr(student, field) and field in trusted for field in updates(listed, student))


def _identified(listed: Listed, student: Student, field: str, names: set[str]) -> Change:
    """A wrong ID would give one child's marks to another, so a name that has little in common is asked about."""
    old, new = _words(student.name), _words(listed.name)
    if sorted(old) == sorted(new):
        return _known(listed._replace(name=student.name), student)
    alike = old[:1] == new[:1] if field == "email" else bool(set(old) & set(new))
    if alike and _loosely(listed.name) not in names:
        return _known(listed, student)
    return Change(listed, student, f"Has the {LABELS[field]} of {student}. Is it the same child?", sure=False)


def _by_name(rows: dict[int, Listed], namesakes: list[Student], trusted: list[str]) -> dict[int, Change]:
    found, left = {}, list(namesakes)
    current = [student for student in namesakes if not student.has_left]
    for at, listed in rows.items():
        if student := next((each for each in left if not _differ(listed, each, trusted)), None):
            left.remove(student)
            found[at] = _known(listed._replace(name=student.name), student)
    # Among namesakes the order is a guess, which matters only once there is an ID or an address to attach.
    attaches = any(change.student and updates(change.listed, change.student) for change in found.values())
    if attaches and max(len(rows), len(current)) > 1:
        guesses = {at: Change(listed) for at, listed in rows.items()} | found
        return {at: guess._replace(note=WHICH_NAMESAKE, sure=False) for at, guess in guesses.items()}
    return found


def _known(listed: Listed, student: Student) -> Change:
    if student.has_left:
        return Change(listed, student, "Has left the class. Tick to bring them back.", sure=False)
    notes = [f"Renamed from {student}"] if listed.name != student.name else []
    for field in updates(listed, student):
        old = getattr(student, field)
        notes.append(f"{LABELS[field]} was {old}" if old else f"{LABELS[field]} added")
    note = ", ".join(notes) or UNCHANGED
    return Change(listed, student, note[0].upper() + note[1:])


def _identifier(of: Listed | Student, field: str) -> str:
    """A spreadsheet drops leading zeros."""
    value: str = getattr(of, field).casefold()
    return value.lstrip("0") or "0" if value.isdigit() else value


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", without_accents(name).casefold().replace("'", ""))


def _loosely(name: str) -> str:
    """The same for "Lee Zoe" as for "Zoë Lee"."""
    return " ".join(sorted(_words(name)))


def _grouped(pairs: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
