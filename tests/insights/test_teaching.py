from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from gradebook.insights import charts, progress
from gradebook.insights.progress import Score
from gradebook.insights.teaching import lessons
from tests.classroom import answers_of, give, say
from tests.insights.reading import sit, words_on, works_of

SILENT, DROPPED = ["write", "knee", "lamb"], ["rite", "nee", "lam"]
DOUBLED, SINGLE = ["rabbit", "happy", "letter"], ["rabit", "hapy", "leter"]


def test_the_class_page_opens_with_what_to_teach_and_to_whom(web, school_class):
    sit(school_class, SILENT, Ada=["write", "nee", "lam"], Ben=["write", "nee", "lamb"], Cy=SILENT)
    response = web.get(school_class.get_absolute_url())
    text = words_on(response)
    assert "2 of 3 drop the silent letter in knee and lamb Only 3 errors so far" in text
    assert (
        text.index("What to teach next") < text.index("two-minute") < text.index("Progress") < text.index("Not handed")
    )
    ada, ben, _ = school_class.students.values_list("pk", flat=True)
    assert f'href="{reverse("new-worksheet")}?students={ada}&amp;students={ben}"' in response.text


def test_this_weeks_errors_come_before_more_from_three_weeks_ago(school_class):
    sit(school_class, SILENT, Ada=DROPPED, Ben=DROPPED, Cy=DROPPED)
    sit(school_class, DOUBLED, 3, Ada=SINGLE, Ben=SINGLE, Cy=DOUBLED)
    found = lessons(works_of(school_class))
    assert [(each.topic.id, len(each.student_ids)) for each in found] == [("doubling", 2), ("silent-letter", 3)]


def test_a_student_who_has_since_got_it_right_leaves_the_group(school_class):
    sit(school_class, SILENT, Ada=DROPPED, Ben=DROPPED)
    sit(school_class, SILENT, 2, Ada=SILENT, Ben=DROPPED)
    assert lessons(works_of(school_class))[0].student_ids == [school_class.students.get(name="Ben").pk]


def test_old_errors_strange_words_and_students_who_left_set_no_lesson(web, school_class):
    sit(school_class, SILENT, Ada=DROPPED)
    sit(school_class, DOUBLED, 4, Ada=["cow", "dog", "pig"], Ben=SINGLE)
    school_class.students.filter(name="Ben").update(has_left=True)
    text = words_on(web.get(school_class.get_absolute_url()))
    assert "No spelling pattern stands out" in text
    assert "Ben" not in text


def test_an_absence_is_a_gap_and_never_a_zero(school_class):
    first = sit(school_class, SILENT, Ada=SILENT, Ben=["write", "", ""], Cy=["", "", ""])
    first.works.filter(student__name="Cy").update(excused=True)
    second = sit(school_class, SILENT, 1, Ben=SILENT)
    third = sit(school_class, SILENT, 2, Ada=["", "", ""], Ben=SILENT)
    scores = progress.scores(works_of(school_class))
    averages = progress.class_averages(scores)
    assert [str(averages[each.pk]) for each in (first, second, third)] == ["67%", "100%", "50%"]
    line = charts.line([first, second, third], scores[school_class.students.get(name="Ada").pk])
    assert ([(point.x, point.y) for point in line.points], line.joins) == ([("16.7%", "0.0%"), ("83.3%", "100.0%")], [])
    assert charts.spark([Score(100, False), None, Score(50, False), Score(0, True)]) == (
        "M20 0M100 18L140 36",
        "M20 0h0M100 18h0",
        "M140 36h0",
    )


def test_a_retest_informs_the_lesson_but_is_no_fall_in_progress(web, school_class):
    sit(school_class, DOUBLED, Ada=DOUBLED)
    retest = sit(school_class, SILENT, 1, Ada=DROPPED)
    school_class.practices.create(language="en", mode="student", date=retest.date).retests.add(retest)
    text = words_on(web.get(school_class.get_absolute_url()))
    assert "1 of 1 drop the silent letter" in text
    assert "Latest: 100%" in text


def test_a_score_with_answers_still_to_check_says_so(web, marked, work):
    marked.works.filter(student__name="Ben").update(to_check=1)
    response = web.get(marked.school_class.get_absolute_url())
    assert "Latest: 67% so far" in words_on(response)
    assert 'class="provisional"><title>Spellings: 56% so far</title>' in response.text


def test_only_work_that_is_due_and_not_excused_is_listed_as_not_handed_in(web, school_class):
    sit(school_class, SILENT, Ada=SILENT).works.filter(student__name="Ben").update(excused=True)
    give(school_class, day=timezone.localdate() + timedelta(days=2), title="Next week")
    text = words_on(web.get(school_class.get_absolute_url()))
    assert text.replace("Sept", "Sep").strip().endswith("Not handed in Spellings 18 Sep Cy")


def test_missed_words_put_those_still_wrong_first(school_class):
    first = sit(school_class, SILENT, Ada=DROPPED)
    sit(school_class, ["write", "knee"], 1, Ada=["write", ""])
    say(answers_of(first.works.get(student__name="Ada"))[2], "accept")
    words = progress.missed_words(school_class.students.get(name="Ada").works.all())
    assert [(each.key, each.missed, each.asked, each.right_since) for each in words] == [
        ("knee", 2, 2, False),
        ("write", 1, 2, True),
    ]
