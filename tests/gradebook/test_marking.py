import io

import pytest
from PIL import Image

from gradebook.marking.marks import remark
from tests.classroom import answers_of, give, hand_in, make_teacher, say, signed_in, type_in, worksheet_data


def outcomes(work):
    return [answer.outcome for answer in answers_of(work)]


def change_key(web, assignment, changes, **settings):
    """Saves the editor with {question number: {field: value}} changed."""
    questions = list(assignment.worksheet.questions.all())
    data = worksheet_data("", **settings)
    data |= {"questions-TOTAL_FORMS": max([len(questions), *changes]), "questions-INITIAL_FORMS": len(questions)}
    rows = {q.number: {"id": q.pk, "keys": str(q), "kind": q.kind, "points": q.points} for q in questions}
    for number in rows | changes:
        row = rows.get(number, {"kind": "spelling", "points": 1}) | changes.get(number, {})
        data |= {f"questions-{number - 1}-{field}": value for field, value in row.items()}
    return web.post(f"/worksheets/{assignment.worksheet_id}/edit/", data)


def correct(web, work, number, version="", **data):
    address = f"/work/{work.pk}/questions/{work.questions().get(number=number).pk}/"
    return web.post(address, {"version": version, **data}, headers={"HX-Request": "true"}).text


def test_a_photo_is_marked_by_what_the_child_wrote(work, web):
    _, wrong, _ = hand_in(work, ["knee", "rabit", ""])
    assert outcomes(work) == ["right", "wrong", "blank"]
    assert (wrong.letters, wrong.patterns) == ("rabit", ["doubling"])
    assert (work.points, work.out_of, work.provisional) == (1, 3, False)
    page = web.get(work.get_absolute_url()).text
    assert '<span class="missing"><span>b</span><span></span></span>' in page
    crop = Image.open(io.BytesIO(web.get(f"/answers/{wrong.pk}/handwriting.jpg").content)).convert("L")
    assert crop.width > crop.height
    assert crop.getextrema()[0] < 170


def test_a_score_with_an_answer_to_check_is_provisional(work, web):
    doubtful = hand_in(work, ["knee", "~rabbit", "friend"])[1]
    assert (doubtful.outcome, doubtful.letters, work.to_check) == ("review", None, 1)
    assert "Provisional" in web.get(work.assignment.get_absolute_url()).text
    say(doubtful, "right")
    assert "Provisional" not in web.get(work.assignment.get_absolute_url()).text


def test_an_absent_student_is_never_a_zero(assignment, work, web):
    type_in(work, ["knee", "rabbit", "friend"])
    web.post(f"/work/{assignment.works.get(student__name='Ben').pk}/excuse/", {"excused": ""})
    page = web.get(assignment.get_absolute_url()).text
    assert "1 of 2 marked, with an average of 100%" in page
    assert (page.count("Not handed in"), page.count(">Excused<")) == (1, 1)


def test_marks_can_be_entered_with_no_photo(work, web):
    assert "Provisional" in correct(web, work, 1, action="right")
    correct(web, work, 2, action="text", text="rabit")
    assert "<b>1</b> / 3" in correct(web, work, 3, action="wrong")
    assert outcomes(work) == ["right", "wrong", "wrong"]
    assert not work.provisional


def test_a_later_photo_keeps_the_marks_that_were_typed(work, web):
    correct(web, work, 2, action="right")
    assert hand_in(work, ["knee", "rabit", "friend"])[1].read_text == "rabit"
    assert outcomes(work) == ["right"] * 3


def test_a_mark_typed_on_a_stale_page_does_not_overrule_a_photo_unseen(work, web):
    hand_in(work, ["knee", "rabbit", "friend"])
    assert "changed while you were looking" in correct(web, work, 1, action="wrong")
    assert outcomes(work) == ["right"] * 3


def test_the_reading_the_verified_text_and_the_credit_stay_apart(work, web):
    answer = hand_in(work, ["knee", "rabit", "friend"])[1]
    say(answer, "accept")
    assert (answer.read_text, answer.verified_text, answer.outcome, answer.points) == ("rabit", None, "accepted", 1)
    say(answer, "text", "rabet")
    assert (answer.read_text, answer.verified_text, answer.points) == ("rabit", "rabet", 0)
    say(answer, "reset")
    assert (answer.decided, answer.letters) == (False, "rabit")
    assert "rivera gave what is written: “rabet”" in web.get(work.get_absolute_url()).text


def test_a_bare_wrong_tells_nothing_about_the_letters(work):
    answer = hand_in(work, ["knee", "rabbit", "friend"])[0]
    say(answer, "wrong")
    assert (answer.outcome, answer.verified_text, answer.letters, answer.patterns) == ("wrong", None, None, [])


def test_a_vocabulary_near_miss_earns_half(school_class):
    words = "dog = chien\nhouse = maison (2 points)\ncat = chat"
    work = give(school_class, words, kind="vocabulary", language="fr").works.first()
    hand_in(work, ["chien", "maisson", "lapin"])
    assert (outcomes(work), work.points, work.out_of) == (["right", "near", "wrong"], 2, 4)


def test_a_sentence_can_be_given_part_of_its_points(school_class, web):
    work = give(school_class, "We went home. (4 points)").works.first()
    [answer] = type_in(work, ["We whent home"])
    assert "The most for this question is 4." in correct(web, work, 1, answer.version, action="points", points=5)
    assert "<b>3</b> / 4" in correct(web, work, 1, answer.version, action="points", points=3)


def test_changing_a_key_marks_again_with_no_photo(school_class, web):
    work = give(school_class, "knee\nrabit\nfriend").works.first()
    hand_in(work, ["knee", "rabbit", "friend"])
    assert work.points == 2
    work.pages.get().picture.delete()
    change_key(web, work.assignment, {2: {"keys": "rabbit", "points": 2}})
    assert (outcomes(work), work.points, work.out_of) == (["right"] * 3, 4, 4)


def test_a_changed_key_keeps_what_the_teacher_typed_and_accepted(work, web):
    first, second, _ = hand_in(work, ["nee", "rabit", "friend"])
    say(first, "accept")
    say(second, "text", "rabet")
    change_key(web, work.assignment, {1: {"keys": "kneel"}, 2: {"keys": "rabbit / rabet"}})
    assert outcomes(work) == ["accepted", "right", "right"]


def test_a_ruling_that_a_new_key_contradicts_is_asked_again(work, web):
    first, second, third = hand_in(work, ["knee", "rabit", "friend"])
    say(first, "right")
    say(second, "wrong")
    say(third, "wrong")
    change_key(web, work.assignment, {1: {"keys": "kneel"}, 2: {"keys": "rabit"}, 3: {"points": 2}})
    assert outcomes(work) == ["review", "review", "wrong"]
    change_key(web, work.assignment, {1: {"keys": "knee"}, 2: {"keys": "rabbit"}})
    assert outcomes(work) == ["right", "wrong", "wrong"]


def test_a_question_left_out_stops_counting_and_can_come_back(work, web):
    hand_in(work, ["knee", "rabit", "friend"])
    change_key(web, work.assignment, {2: {"left_out": "on"}})
    assert (len(answers_of(work)), work.points, work.out_of) == (3, 2, 2)
    change_key(web, work.assignment, {})
    assert (len(answers_of(work)), work.points, work.out_of) == (3, 2, 3)


def test_a_question_added_after_marking_is_missing_rather_than_wrong(work, web):
    hand_in(work, ["knee", "rabbit", "friend"])
    change_key(web, work.assignment, {4: {"keys": "lamb"}})
    assert (len(answers_of(work)), work.missing, work.provisional) == (3, 1, True)


def test_the_editor_refuses_a_key_that_cannot_be_read(assignment, web):
    assert "can&#x27;t read “ж”" in change_key(web, assignment, {1: {"keys": "kжee"}}).text
    assert str(assignment.worksheet.questions.first()) == "knee"


def test_whether_capitals_count_is_a_setting(school_class, web):
    work = give(school_class, "Friday").works.first()
    assert type_in(work, ["friday"])[0].outcome == "right"
    change_key(web, work.assignment, {}, case_counts="on")
    assert answers_of(work)[0].patterns == ["capital"]


def test_reversals_can_be_forgiven_for_one_child(assignment, work, web):
    other = assignment.works.get(student__name="Ben")
    for each in (work, other):
        hand_in(each, ["knee", "raddit", "friend"])
    web.post(f"/students/{work.student_id}/edit/", {"name": "Ada", "forgive_reversals": "on"})
    assert (outcomes(work)[1], outcomes(other)[1]) == ("right", "wrong")


def test_marking_again_changes_nothing_when_nothing_has_changed(assignment, work):
    hand_in(work, ["nee", "~rabbit", ""])
    before = list(work.answers.values())
    remark(assignment.works.all())
    assert list(work.answers.values()) == before


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", '"><img src=x>'])
def test_what_a_teacher_types_stays_text(work, web, text):
    answer = hand_in(work, ["knee", "rabbit", "friend"])[0]
    say(answer, "text", text)
    work.student.name = text
    work.student.save()
    for address in (work.get_absolute_url(), f"/assignments/{work.assignment_id}/questions/1/"):
        assert text not in web.get(address).text


def test_an_outsider_cannot_change_a_mark(work):
    answer = hand_in(work, ["knee", "rabbit", "friend"])[0]
    outsider = make_teacher("outsider")
    assert say(answer, "wrong", teacher=outsider).changes == []
    address = f"/work/{work.pk}/questions/{answer.question_id}/"
    assert signed_in(outsider).post(address, {"action": "wrong", "version": answer.version}).status_code == 404
    assert outcomes(work) == ["right"] * 3
