import pytest

from gradebook.intake import tray
from gradebook.intake.tasks import mark_waiting_pages
from gradebook.marking import queue
from gradebook.models import Answer, Page
from gradebook.practice.results import outcomes
from gradebook.practice.retests import set_retest
from gradebook.practice.rounds import groups_of
from tests.classroom import answers_of, hand_in, photos, type_in, upload
from tests.practice.helpers import on, page_texts, plans, practise, records, sit, words
from worksheets.models import Worksheet

TEST = "knee, write, lamb, wrist, thumb, rabbit"


@pytest.fixture
def practice(school_class):
    sit(school_class, TEST, Ada="nee, rite, lam, rist, thumb, rabbit", Ben=TEST.replace("bb", "b"), Cy=TEST)
    return practise(school_class)


@pytest.fixture
def retest(practice, teacher):
    return set_retest(practice, teacher, on(2))


def keys(work):
    return [question.keys[0] for question in work.questions()]


def test_a_photographed_retest_is_marked_on_the_students_own_words(practice, retest, web):
    ada, ben, _ = retest.works.all()
    assert [keys(ada), keys(ben)] == [words(plans(practice)[name]) for name in ("Ada", "Ben")]
    answers = hand_in(ben, keys(ben))
    assert [answer.question.number for answer in answers] == [1, 2, 3, 4, 5, 6, 7, 8]
    assert (answers[0].key, answers[0].outcome, ben.out_of, ben.missing) == ("rabbit", "right", 8, 0)
    assert records("Ben")["rabbit"].right_days == [on(2)]
    type_in(ada, keys(ada))
    shown = web.get(f"/assignments/{retest.pk}/questions/1/").text
    assert ("knee" in shown, "rabbit" in shown, "wrist" in shown) == (True, True, False)


def test_the_childs_sheet_has_no_words_and_the_list_has_sentences_for_homophones(practice, retest, web):
    sheets = page_texts(web.get(f"/assignments/{retest.pk}/sheets.pdf"))
    lists = page_texts(web.get(f"/worksheets/{retest.worksheet_id}/answers.pdf", follow=True))
    for sheet, read_out, (name, plan) in zip(sheets, lists, plans(practice).items(), strict=True):
        assert name in sheet
        assert f"{name}: Retest 1" in read_out
        assert [word for word in words(plan) if word in sheet.split() or word not in read_out.split()] == []
    assert "I can write my name." in lists[0]


def test_printing_one_student_again_gives_the_same_code(retest, web):
    together = page_texts(web.get(f"/assignments/{retest.pk}/sheets.pdf"))
    assert page_texts(web.get(f"/work/{retest.works.all()[1].pk}/sheets.pdf")) == [together[1]]


def test_a_retest_for_the_whole_class_is_an_ordinary_worksheet(practice, school_class, teacher, web):
    retest = set_retest(practise(school_class, "class"), teacher, on(1))
    assert not retest.worksheet.personal
    assert len(page_texts(web.get(f"/assignments/{retest.pk}/read-out.pdf"))) == 1


def test_the_teacher_sees_each_patterns_rate_before_and_after(practice, retest, web):
    ada = retest.works.all()[0]
    type_in(ada, ["nee", *keys(ada)[1:]])
    silent, doubling = outcomes(practice, groups_of(practice))
    assert (silent.pattern.id, silent.before, silent.after, silent.verdict) == (
        "silent-letter",
        (4, 5),
        (1, 8),
        "Better",
    )
    assert (doubling.before, doubling.verdict) == ((1, 1), "Not tested yet")
    assert "80%" in web.get(practice.get_absolute_url()).text


def test_a_missed_capital_counts_on_the_retest(school_class, teacher):
    sit(school_class, "London", case_counts=True, Ada="london")
    ada = set_retest(practise(school_class), teacher, on(1)).works.all()[0]
    assert type_in(ada, [key.lower() for key in keys(ada)])[0].outcome == "wrong"


def test_different_words_with_one_number_are_checked_apart(retest):
    for work in retest.works.all()[:2]:
        type_in(work, ["x"] + [""] * 7)
    Answer.objects.filter(work__assignment=retest, question__number=1).update(outcome="review")
    assert [(group["number"], group["keys"]) for group in queue.groups(retest, False)] == [
        (1, ["knee"]),
        (1, ["rabbit"]),
    ]


def test_the_editor_changes_one_students_words_and_keeps_their_numbers(retest, web):
    ada, ben, _ = retest.works.all()
    address, before = f"/worksheets/{retest.worksheet_id}/edit/?variant={ben.variant}", keys(ada)
    context = web.get(address).context
    forms = [context["form"], context["questions"].management_form, *context["questions"]]
    data = {field.html_name: field.value() for form in forms for field in form if field.value() not in (None, False)}
    data |= {"questions-1-left_out": "on", "questions-8-keys": "island"}
    assert web.post(address, data).status_code == 302
    assert [question.number for question in ben.questions()] == [1, 2, 3, 4, 5, 6, 7, 8]
    assert (keys(ben)[-1], keys(ada)) == ("island", before)


def test_a_child_who_wrote_on_a_classmates_sheet_is_marked_on_their_own_words(retest, teacher, web):
    ada, ben, _ = retest.works.all()
    web.get(f"/assignments/{retest.pk}/sheets.pdf")
    [page] = upload(teacher, photos(ada, keys(ben))[0])
    tray.disown(page)
    tray.assign(Page.objects.get(pk=page.pk), ben)
    mark_waiting_pages()
    assert ([answer.key for answer in answers_of(ben)], answers_of(ada)) == (keys(ben), [])
    assert answers_of(ben)[0].outcome == "right"


def test_a_personal_retest_is_not_given_to_others_or_copied_and_goes_when_taken_back(retest, web):
    worksheet = retest.worksheet.get_absolute_url()
    assert web.post(worksheet, {"classes": retest.school_class_id, "date": on(9)}).url == retest.get_absolute_url()
    assert "their own words" in web.post(f"{worksheet}copy/", follow=True).text
    assert "Retest" not in web.get("/worksheets/").text
    web.post(f"/assignments/{retest.pk}/take-back/")
    assert [each.title for each in Worksheet.objects.all()] == ["Spellings"]
