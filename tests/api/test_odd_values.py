"""Schemathesis seldom thinks of a request that is sound in every other way, so these start from ones that are."""

import json

from django.db import transaction

from gradebook.intake.receiving import receive
from gradebook.practice.rounds import make_practice
from tests.api.test_photos import file
from tests.classroom import DAY, type_in

REFUSED = {str: ["a\0b", "a\ud800"], int: [2**63, -(10**30)], float: [10**400, -1]}
ODD = {str: ["\u200b", "|", "🦉", "0001-01-01", "9999-12-31"], int: [2**31, 2**63 - 1], float: [1e308, 5e-324]}


def spoilt(value, swaps):
    """The body with each string or number in it swapped, one at a time."""
    if isinstance(value, dict):
        return [value | {name: each} for name, inner in value.items() for each in spoilt(inner, swaps)]
    if isinstance(value, list):
        return [[each] for each in spoilt(value[0], swaps)]
    return swaps.get(type(value), [])


def test_no_odd_value_in_a_sound_request_causes_a_server_error(api, teacher, school_class, work):
    answer, ben = type_in(work, ["nee", "rabbit", "friend"])[0], work.assignment.works.get(student__name="Ben")
    practice = make_practice(school_class, [work.student], "student", "en", DAY)
    page = receive(teacher, "0" * 32, "a.jpg", file(b""), problem="Blurred.").pages.get()
    here, seen = {"school_class": school_class.pk}, [{"id": answer.pk, "version": answer.version}]
    sheet, question = work.assignment.worksheet_id, {"id": answer.question_id, "keys": ["knee"], "prompt": "Leg"}

    def status(method, address, body):
        with transaction.atomic():
            reply = api.client.generic(method, f"/api/v1/{address}", json.dumps(body), "application/json")
            transaction.set_rollback(True)
        return reply.status_code

    for method, address, body in [
        ("POST", "students", here | {"name": "Dee", "school_id": "7", "email": "dee@school.example"}),
        ("POST", f"classes/{school_class.pk}/roster", {"text": "Dee", "group": "*"}),
        ("POST", "worksheets", {"title": "Week 1", "instructions": "Listen", "words": "knee"}),
        ("PATCH", f"worksheets/{sheet}", {"questions": [question | {"points": 2}]}),
        ("POST", "assignments", here | {"worksheet": sheet, "students": [work.student_id], "date": "2026-09-19"}),
        ("PATCH", f"works/{work.pk}", {"comment": "Good"}),
        ("POST", f"pages/{page.pk}/assign", {"work": ben.pk}),
        ("POST", "corrections", {"action": "accept-all", "text": "nee", "answers": seen}),
        (
            "POST",
            "corrections/first-mark",
            {"action": "points", "points": 0.5, "work": ben.pk, "question": question["id"]},
        ),
        ("POST", "practices", here | {"pattern": "doubling"}),
        ("POST", f"practices/{practice.pk}/words", {"sheet": 1, "words": ["knot"]}),
        ("POST", f"practices/{practice.pk}/retest", {"date": "2026-09-25"}),
    ]:
        assert status(method, address, body) in (200, 201), address
        for each in spoilt(body, REFUSED):
            assert status(method, address, each) == 400, (address, each)
        for each in spoilt(body, ODD):
            assert status(method, address, each) < 500, (address, each)
