import random
from datetime import date

import pytest
from django.urls import reverse

from gradebook.models import Answer
from gradebook.retraining.drift import Fall, Month, fall_in, months
from tests.classroom import give, make_class, make_teacher, say, signed_in
from tests.retraining.school import write


def checks(wrong, of):
    return [True] * wrong + [False] * (of - wrong)


@pytest.mark.parametrize(
    ("latest_first", "fall"),
    [
        (checks(8, 100) + checks(5, 500), Fall(0.01, 0.08, 100)),
        (checks(4, 100) * 3 + checks(1, 100) * 10, Fall(0.01, 0.04, 300)),
        (checks(3, 100) * 3 + checks(1, 100) * 10, None),  # Two points, and no more.
        (checks(4, 100) + checks(1, 100), None),  # It could be chance.
        (checks(20, 100) + checks(0, 99), None),  # Too few checks.
        ([], None),
    ],
)
def test_an_alert_needs_a_fall_of_over_two_points_and_enough_checks(latest_first, fall):
    assert fall_in(latest_first) == fall


def test_steady_marking_seldom_raises_an_alert():
    luck = random.Random(0)
    assert sum(bool(fall_in([luck.random() < 0.03 for _ in range(800)])) for _ in range(200)) <= 10


def test_each_month_has_its_wrong_marks_and_its_share_to_review(school_class):
    september, october = (give(school_class, day=date(2026, month, 9)).works.first() for month in (9, 10))
    write(september, ["knee", "rabbit", "friend"], doubtful=True)
    knee, rabit, friend = write(october, ["knee", "rabit", "friend"])
    Answer.objects.update(spot_check=False)
    Answer.objects.filter(pk__in=[knee.pk, rabit.pk]).update(spot_check=True)
    say(knee, "right")
    say(rabit, "right")
    say(friend, "wrong")  # Not picked at random, so it says nothing of the rate.
    assert months() == [Month(date(2026, 9, 1), 3, 3, 0, 0), Month(date(2026, 10, 1), 3, 0, 2, 1)]


def test_a_fall_is_shown_to_admins_on_every_page_until_one_has_looked(teacher, web, django_capture_on_commit_callbacks):
    given = give(make_class(teacher, [f"Child {at}" for at in range(70)]))
    *earlier, last = given.works.all()
    checked = {"spot_check": True, "verdict": "right", "ruling": "right", "outcome": "right"}
    made = Answer.objects.bulk_create(
        Answer(work=work, question=question, **checked) for work in earlier for question in last.questions()
    )
    Answer.objects.filter(pk__in=[each.pk for each in made[-5:]]).update(ruling="wrong", outcome="wrong")
    knee, *_ = write(last, ["knee", "rabbit", "friend"])
    Answer.objects.filter(pk=knee.pk).update(spot_check=True)
    with django_capture_on_commit_callbacks(execute=True):
        say(knee, "wrong")

    alert = "6.0% of the last 100 spot checks, up from 0.0%"
    assert alert in web.get(reverse("worksheets")).text
    assert alert not in signed_in(make_teacher("okafor")).get(reverse("worksheets")).text
    assert alert in web.post(reverse("reader-notices"), follow=True).text
    assert alert not in web.get(reverse("worksheets")).text
