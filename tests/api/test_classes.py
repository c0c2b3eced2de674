import io
import zipfile

from gradebook.models import Answer, SchoolClass
from tests.api.calling import problems
from tests.api.test_photos import file
from tests.classroom import make_class, type_in


def test_a_class_is_made_changed_archived_and_deleted(api):
    made = api.post("classes", {"name": " Year  5 ", "paper": "letter"})
    assert (made["name"], made["variety"], made["teachers"]) == ("Year 5", "british", ["rivera"])
    address = f"classes/{made['id']}"
    assert api.patch(address, {"variety": "american"}) == made | {"variety": "american"}
    assert "can't print" in problems(api.patch(address, {"name": "🦉"}, 400))["name"]
    api.post(f"{address}/archive", {"archived": True}, 200)
    assert (len(api.all("classes?archived=true")), api.all("classes?archived=false")) == (1, [])
    api.delete(address)
    assert not SchoolClass.objects.exists()


def test_a_second_ada_is_told_apart_from_the_first(api, school_class):
    new = {"school_class": school_class.pk, "name": "ada", "school_id": "007", "email": "ada@school.example"}
    added = api.post("students", new)
    assert added.items() >= (new | {"namesake": 2}).items()
    assert api.all("students?school_id=007") == [added]
    assert api.patch(f"students/{added['id']}", {"name": "Dee"}) == added | {"name": "Dee", "namesake": 1}


def test_forgiving_reversals_marks_past_work_again(api, work):
    type_in(work, ["knee", "raddit", "friend"])
    assert api.get(f"works/{work.pk}")["points"] == 2
    api.patch(f"students/{work.student_id}", {"forgive_reversals": True})
    assert api.get(f"works/{work.pk}")["points"] == 3


def test_importing_a_roster_again_updates_and_does_not_duplicate(api, school_class):
    address, ids = f"classes/{school_class.pk}/roster", dict(school_class.students.values_list("name", "pk"))
    roster = "Name;Student ID\r\nAda;1\r\nBen;2\r\nZoë;3\r\n".encode("cp1252")

    tried = api.form(address, {"file": file(roster, "4B.csv"), "dry_run": "true"}, 200)
    assert [(row["name"], row["student"]) for row in tried["rows"]] == [*list(ids.items())[:2], ("Zoë", None)]
    assert (tried["absent"], school_class.students.count()) == ([ids["Cy"]], 3)

    done = api.form(address, {"file": file(roster, "4B.csv")}, 200)
    assert (len(done["added"]), done["updated"], done["left"]) == (1, [ids["Ada"], ids["Ben"]], [])
    again = api.post(address, {"text": roster.decode("cp1252"), "absent_have_left": True}, 200)
    assert (again["added"], again["updated"], again["left"]) == ([], [], [ids["Cy"]])


def test_work_is_erased_only_when_that_is_asked_for(api, work):
    type_in(work, ["knee", "rabit", "friend"])
    for address in (f"students/{work.student_id}", f"classes/{work.assignment.school_class_id}"):
        assert "erase=true" in problems(api.delete(address, 409))[None]
    with zipfile.ZipFile(io.BytesIO(api.get(f"students/{work.student_id}/export.zip"))) as export:
        assert any(b"rabit" in export.read(name) for name in export.namelist())
    api.delete(f"students/{work.student_id}?erase=true")
    assert not Answer.objects.exists()


def test_a_student_who_moves_leaves_their_work_behind_and_safe(api, teacher, work):
    type_in(work, ["knee", "rabit", "friend"])
    next_year = make_class(teacher, [], "Year 4")
    moved = api.post(f"students/{work.student_id}/move", {"school_class": next_year.pk})
    assert (moved["name"], moved["school_class"]) == ("Ada", next_year.pk)
    assert api.get(f"students/{work.student_id}")["has_left"]
    api.delete(f"students/{moved['id']}", 409)


def test_marks_go_out_for_a_class_or_one_test(api, work):
    type_in(work, ["knee", "rabit", "friend"])
    assert b"Ada" in api.get(f"assignments/{work.assignment_id}/marks")
    assert api.get(f"classes/{work.assignment.school_class_id}/marks?shape=xlsx").startswith(b"PK")
    assert "shape" in problems(api.get(f"assignments/{work.assignment_id}/marks?shape=pdf", 400))
