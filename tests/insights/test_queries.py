"""A page asks the database a fixed number of questions, however large the class and however long the year."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks import site_map
from benchmarks.school import make_class

WORDS = {
    "knee": ["nee", "knea"],
    "rabbit": ["rabit", "radit"],
    "bed": ["bid", "ded", "bd"],
    "pin": ["pen", "bin"],
    "friend": ["freind", "frend"],
    "rain": ["rane", "ran"],
    "bird": ["berd", "brid"],
    "hoping": ["hopeing"],
}
# A new page adds its own line.
QUERIES = {
    "sign-in": 5,
    "account": 4,
    "admin": 4,
    "all-classes": 7,
    "teachers": 5,
    "teacher": 7,
    "home": 7,
    "class-settings": 6,
    "class-teachers": 8,
    "move-students": 8,
    "archive": 6,
    "edit-student": 5,
    "worksheets": 6,
    "new-worksheet": 7,
    "worksheet": 11,
    "edit-worksheet": 8,
    "edit-worksheet, retest": 10,
    "assignment": 17,
    "assignment, retest": 16,
    "own-worksheet": 10,
    "batch": 6,
    "progress": 5,
    "tray": 9,
    "match": 6,
    "capture": 4,
    "pairing": 6,
    "phone": 3,
    "work": 11,
    "question": 9,
    "question, retest": 9,
    "review": 6,
    "review?letters": 6,
    "review, retest": 6,
    "review-summary": 6,
    "class": 15,
    "student": 14,
    "student?since=": 14,
    "question-heatmap": 9,
    "question-heatmap, retest": 9,
    "word-heatmap": 9,
    "word-heatmap, retest": 9,
    "pattern-heatmap": 11,
    "pattern-heatmap?since=": 11,
    "letter-heatmap": 10,
    "letter-heatmap?since=": 10,
    "evidence?pattern=short-vowel": 12,
    "evidence?pattern=short-vowel&since=": 12,
    "evidence?expected=e&written=&since=": 12,
    "class-practice": 8,
    "practice": 14,
    "me": 9,
    "student-sign-in": 1,
    "my-work": 9,
    "my-try": 5,
    "my-listening": 5,
    "cards": 8,
    "new-class": 4,
    "add-students": 5,
    "export-class": 8,
    "export-assignment": 8,
    "reader": 16,
    "reader-samples": 6,
    "reader-confirm": 7,
    "reader-export-samples": 4,
    "leave-out": 9,
    "privacy": 5,
    "audit-log": 6,
    "remove-student": 10,
    "remove-class": 8,
    "health": 3,
    "status": 11,
    "api-tokens": 5,
}


def queries(teacher, size, weeks):
    counts = {}
    for visit in site_map.visits(make_class(teacher, size, [WORDS] * weeks)):
        if visit.address.endswith((".pdf", ".jpg", ".zip")):
            continue
        with CaptureQueriesContext(connection) as asked:
            status = visit.client.get(visit.address).status_code
        assert status in (200, 405), visit.address
        if status == 200:
            counts[visit.name] = len(asked)
    return counts


@pytest.mark.parametrize(("size", "weeks"), [(6, 3), (18, 7)])
def test_every_page_makes_its_pinned_number_of_queries(db, size, weeks):
    assert queries("rivera", size, weeks) == QUERIES


def test_a_page_that_the_benchmark_cannot_reach_is_an_error(db, monkeypatch):
    monkeypatch.setattr(site_map, "routes", lambda: [("badge", "badges/<int:pk>/")])
    with pytest.raises(LookupError, match="Give badges"):
        site_map.visits(make_class("rivera", 6, [WORDS] * 3))
