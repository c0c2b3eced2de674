"""What every address has in common: paging, filters, bad bodies, and other teachers' records."""

import errno
import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

from gradebook.api.urls import COLLECTIONS
from gradebook.intake.receiving import receive
from gradebook.models import SchoolClass, Upload
from gradebook.practice.retests import set_retest
from gradebook.practice.rounds import make_practice
from tests.api.calling import Caller, checked, problems
from tests.api.test_models import make_version
from tests.api.test_photos import file
from tests.classroom import DAY, give, make_class, type_in

LISTS = [prefix for prefix, viewset in COLLECTIONS.items() if hasattr(viewset, "list")]


def fill(teacher, name):
    """Something for every list."""
    school_class = make_class(teacher, name=name)
    type_in(give(school_class).works.first(), ["nee", "rabbit", "friend"])
    set_retest(make_practice(school_class, list(school_class.students.all()), "class", "en", DAY), teacher, DAY)
    receive(teacher, "0" * 32, name, file(name.encode()))
    make_version().runs.create(state="done")


def test_the_schema_is_valid_and_comes_with_no_warning():
    GENERATOR_STATS.reset()
    validate_schema(SchemaGenerator().get_schema(public=True))
    assert not GENERATOR_STATS


def test_a_longer_list_takes_no_more_queries_and_holds_only_the_teachers_own(api, outsider, teacher):
    def measure(prefix):
        with CaptureQueriesContext(connection) as queries:
            return len(api.get(prefix)["results"]), len(queries)

    fill(teacher, "First")
    before = {prefix: measure(prefix) for prefix in LISTS}
    fill(teacher, "Second")
    for prefix, (records, queries) in before.items():
        assert records > 0
        assert measure(prefix) == (2 * records, queries), prefix
        first = api.get(prefix)["results"][0]
        assert api.get(f"{prefix}/{first['id']}") == first
        if prefix in ("models", "runs"):
            outsider.get(prefix, 403)
        else:
            assert outsider.all(prefix) == []
            assert outsider.get(f"{prefix}/{first['id']}", 404) == outsider.get(f"{prefix}/{10**30}", 404)


def test_a_colleague_sees_the_class_that_they_share(outsider, assignment):
    assignment.school_class.teachers.add(outsider.teacher)
    assert [each["student_name"] for each in outsider.all("works")] == ["Ada", "Ben", "Cy"]


def test_no_body_can_name_another_teachers_record(api, outsider, work):
    [answer, *_] = type_in(work, ["nee", "rabbit", "friend"])
    their_class, their_sheet = work.assignment.school_class_id, work.assignment.worksheet_id
    mine = give(make_class(outsider.teacher, ["Zed"]))
    my_class, my_work = mine.school_class_id, mine.works.get()
    my_page = receive(outsider.teacher, "0" * 32, "a.jpg", file(b""), problem="Blurred.").pages.get()
    giving = {"worksheet": mine.worksheet_id, "school_class": my_class}
    for address, body, field in [
        ("students", {"name": "Eve", "school_class": their_class}, "school_class"),
        (f"students/{my_work.student_id}/move", {"school_class": their_class}, "school_class"),
        ("assignments", giving | {"school_class": their_class}, "school_class"),
        ("assignments", giving | {"worksheet": their_sheet}, "worksheet"),
        ("assignments", giving | {"students": [work.student_id]}, "students"),
        ("practices", {"school_class": their_class}, "school_class"),
        ("practices", {"school_class": my_class, "students": [work.student_id]}, "students"),
        (f"pages/{my_page.pk}/assign", {"work": work.pk}, "work"),
        ("corrections", {"action": "accept", "answers": [{"id": answer.pk, "version": 1}]}, "answers"),
        ("corrections/first-mark", {"action": "blank", "work": work.pk, "question": answer.question_id}, "work"),
        ("corrections/first-mark", {"action": "blank", "work": my_work.pk, "question": answer.question_id}, "question"),
    ]:
        refusal = problems(outsider.post(address, body, 400))
        assert list(refusal) == [field]
        assert "Ada" not in refusal[field]
    change = {"questions": [{"id": answer.question_id, "keys": ["nee"]}]}
    assert list(problems(outsider.patch(f"worksheets/{mine.worksheet_id}", change, 400))) == ["questions.0.id"]


def test_paging_skips_nobody_when_a_list_shrinks_meanwhile(api, teacher):
    make_class(teacher, list("ABCDE"))
    first = api.get("students?has_left=false&limit=2")
    for each in first["results"]:
        api.patch(f"students/{each['id']}", {"has_left": True})
    assert [each["name"] for each in first["results"] + api.all(first["next"])] == list("ABCDE")
    assert [each["name"] for each in api.all("students?has_left=true")] == ["A", "B"]


@pytest.mark.parametrize(
    "query",
    [
        "clas=1",
        "school_class=",
        "name=Ada&name=Ben",
        "school_class=one",
        "school_class=1.5",
        f"school_class={2**63}",
        "has_left=no",
        "name=%00",
        "limit=1001",
    ],
)
def test_a_filter_that_is_not_understood_is_refused_rather_than_ignored(api, query):
    assert list(problems(api.get(f"students?{query}", 400))) == [query.split("=")[0]]


BAD_BODIES = [
    (b'{"name": "a\\u0000b"}', "name", "Null characters"),
    (b'{"name": "a\\ud800"}', "name", "Surrogate"),
    (b'{"name": "a\xed\xa0\x80"}', "name", "Surrogate"),
    (b'{"\\ud800": 1}', "\\ud800", "Choose from: name, variety, paper"),
    (b'{"name": "A", "paper": "\\udfff"}', "paper", "not a valid choice"),
    (b'{"name": "A", "id": 3}', "id", "can't be given"),
    (b'{"name": 3}', "name", "must be a string"),
    (b'{"name": "\xe9"}', None, "can't be read as JSON"),
    (b'{"name": NaN}', None, "can't be read as JSON"),
    (b'{"name": ' + b"9" * 5000 + b"}", None, "4300 digits"),
    (b"[" * 100_000, None, "nested too deeply"),
    (b"null", None, "JSON object"),
    (b"", "name", "required"),
]


def test_a_bad_body_is_refused_with_its_cause(api):
    for body, field, cause in BAD_BODIES:
        assert cause in problems(api.post("classes", body, 400))[field]
    assert not SchoolClass.objects.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_windows_saves_it(api, encoding):
    assert api.post("classes", '{"name": "Élèves"}\r\n'.encode(encoding))["name"] == "Élèves"


def test_numbers_and_lists_past_their_limits_are_refused(api):
    for points in (b"1e999", b"9" * 400, b"-1", b"true"):
        body = b'{"action": "points", "work": 1, "question": 1, "points": %s}' % points
        assert set(problems(api.post("corrections/first-mark", body, 400))) <= {"points", "work"}
    assert "less than or equal" in problems(api.post("practices", {"school_class": 2**63}, 400))["school_class"]
    crowd = {"school_class": 1, "students": [1] * 100_000}
    assert problems(api.post("practices", crowd, 400)) == {"students": "This holds at most 500 items."}
    assert "2,621,440 bytes" in problems(api.post("classes", json.dumps({"name": "a" * 2**22}).encode(), 413))[None]


def test_a_wrong_address_method_or_type_is_explained_in_json(api):
    assert "last slash" in problems(api.get("classes/", 404))[None]
    assert api.send("PUT", "classes", {}, 405)["error"] == "wrong-method"
    assert "application/json" in problems(api.form("classes", {"name": "A"}, 415))[None]
    checked(api.client.get("/api/v1/assignments/1/sheets.pdf", headers={"Accept": "application/pdf"}), 404)


def test_a_full_disk_is_named_as_the_cause(teacher, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    api = Caller(teacher)
    api.client.raise_request_exception = False
    monkeypatch.setattr("django.core.files.storage.FileSystemStorage._save", full)
    assert "disk" in problems(api.form("uploads", {"files": file(b"photo")}, 507))[None]
    assert not Upload.objects.exists()
