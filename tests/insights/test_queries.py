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
    "sign-in": 4,
    "teachers": 4,
    "home": 5,
    "new-class": 3,
    "add-students": 5,
    "class-settings": 6,
    "edit-student": 5,
    "worksheets": 5,
    "new-worksheet": 6,
    "worksheet": 10,
    "own-worksheet": 9,
    "edit-worksheet": 7,
    "edit-worksheet, retest": 9,
    "assignment": 14,
    "assignment, retest": 13,
    "batch": 5,
    "progress": 4,
    "tray": 8,
    "match": 5,
    "capture": 3,
    "pairing": 5,
    "phone": 2,
    "work": 10,
    "question": 8,
    "question, retest": 8,
    "review": 5,
    "review?letters": 5,
    "review, retest": 5,
    "review-summary": 6,
    "class": 14,
    "student": 13,
    "student?since=": 13,
    "question-heatmap": 8,
    "question-heatmap, retest": 8,
    "word-heatmap": 8,
    "word-heatmap, retest": 8,
    "pattern-heatmap": 10,
    "pattern-heatmap?since=": 10,
    "letter-heatmap": 9,
    "letter-heatmap?since=": 9,
    "evidence?pattern=short-vowel": 11,
    "evidence?pattern=short-vowel&since=": 11,
    "evidence?expected=e&written=&since=": 11,
    "class-practice": 7,
    "practice": 13,
    "me": 9,
    "student-sign-in": 1,
    "my-work": 9,
    "my-try": 5,
    "my-listening": 5,
    "cards": 7,
}


def queries(teacher, size, weeks):
    counts = {}
    for visit in site_map.visits(make_class(teacher, size, [WORDS] * weeks)):
        if visit.address.endswith((".pdf", ".jpg")):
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
    monkeypatch.setattr(site_map, "_routes", lambda _: [("badge", "badges/<int:pk>/")])
    with pytest.raises(LookupError, match="Give badge"):
        site_map.visits(make_class("rivera", 6, [WORDS] * 3))
