"""Students coming, moving and going."""

import io
import json
import random
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from benchmarks.growth.desk import STUDENTS, TERM, Desk, marked_class, new_class, vocabulary
from benchmarks.growth.trials import API, PAGES, Trial, case, expect
from gradebook.models import Answer, SchoolClass, Student
from gradebook.roster.enrolling import enrol


def names(count: int, seed: int) -> list[str]:
    rng = random.Random(seed)
    return [" ".join(rng.sample(vocabulary(), 3)).title() for _ in range(count)]


@case(50, "new names, against as many", PAGES, API)
def roster_preview(trial: Trial) -> None:
    enrol(school_class := new_class(), names(trial.size, 1))
    desk, text = Desk(trial, school_class), "Name\n" + "\n".join(names(trial.size, 2))
    with trial.timed():
        if desk.is_api:
            rows = len(desk.call("post", f"classes/{school_class.pk}/roster", {"text": text, "dry_run": True})["rows"])
        else:
            rows = desk.form(f"classes/{school_class.pk}/add/", {"names": text}).count(b"A new student")
    expect(rows, trial.size)


@case(50, "names", PAGES, API)
def roster_import(trial: Trial) -> None:
    desk, listed = Desk(trial, school_class := new_class()), names(trial.size, 1)
    rows = {f"form-{at}-{key}": value for at, name in enumerate(listed) for key, value in (("name", name), ("add", 1))}
    counts = {"form-TOTAL_FORMS": trial.size, "form-INITIAL_FORMS": trial.size, "confirmed": ""}
    with trial.timed():
        if desk.is_api:
            desk.call("post", f"classes/{school_class.pk}/roster", {"text": "Name\n" + "\n".join(listed)})
        else:
            desk.form(f"classes/{school_class.pk}/add/", rows | counts)
    expect(school_class.students.count(), trial.size)


@case(1000, "rows of a school's XLSX", PAGES, API)
def roster_workbook(trial: Trial) -> None:
    sheet = (book := Workbook(write_only=True)).create_sheet()
    sheet.append(["Name", "Student ID", "Email", "Class"])
    for at, name in enumerate(names(trial.size, 1)):
        sheet.append([name, 7000 + at, f"pupil{at}@school.example", f"Room {at // STUDENTS}"])
    book.save(file := io.BytesIO())
    desk = Desk(trial, school_class := new_class())
    fields = {"file": SimpleUploadedFile("school.xlsx", file.getvalue()), "group": "Room 1"}
    with trial.timed():
        reply = desk.form(f"classes/{school_class.pk}/{'roster' if desk.is_api else 'add/'}", fields)
    expect(len(json.loads(reply)["added"]) if desk.is_api else reply.count(b"Use student"), STUDENTS)


@case(STUDENTS, "students", PAGES, API)
def move(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    (to := SchoolClass.objects.create(name="Year 5")).teachers.set(school_class.teachers.all())
    students = list(school_class.students.values_list("pk", flat=True))
    with trial.timed():
        if desk.is_api:
            for student in students:
                desk.call("post", f"students/{student}/move", {"school_class": to.pk})
        else:
            desk.form(f"classes/{school_class.pk}/move/", {"students": students, "to": to.pk})
    expect((school_class.current_students().count(), to.current_students().count()), (0, trial.size))


@case(4, "weeks", PAGES, API)
def export_student(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(weeks=trial.size))
    student = school_class.students.all()[0]
    with trial.timed():
        archive = desk.get(f"students/{student.pk}/{'export' if desk.is_api else 'everything'}.zip")
    pictures = [name for name in zipfile.ZipFile(io.BytesIO(archive)).namelist() if "/answer-" in name]
    expect(len(pictures), Answer.objects.filter(work__student=student).count())


def _delete(trial: Trial, school_class: SchoolClass, doomed: Student | SchoolClass) -> None:
    desk, kind = Desk(trial, school_class), "students" if isinstance(doomed, Student) else "classes"
    with trial.timed():
        if desk.is_api:
            desk.call("delete", f"{kind}/{doomed.pk}?erase=true")
        else:
            desk.form(f"{kind}/{doomed.pk}/remove/", {"name": doomed.name})
    expect(type(doomed).objects.filter(pk=doomed.pk).exists(), False)


@case(10, "classes in the school, with a term's marks", PAGES, API)
def delete_student(trial: Trial) -> None:
    school_class = marked_class(weeks=TERM, classes=trial.size)
    _delete(trial, school_class, school_class.students.all()[0])


@case(4, "weeks", PAGES, API)
def delete_class(trial: Trial) -> None:
    school_class = marked_class(weeks=trial.size)
    _delete(trial, school_class, school_class)
