import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradebook.feedback.comparison import Comparison
from gradebook.feedback.exercises import Exercises
from gradebook.feedback.notes import mastered_words, released_works
from gradebook.marking.decisions import Decision, enter_mark
from gradebook.marking.models import Action
from recognition.reader.rules import Kind, Punctuation, Rules
from tests import classroom
from tests.feedback.students import put_up_for_review, release, sat, words_on


def seen(client, work):
    return words_on(client.get(f"/me/work/{work.pk}/"))


def compared(key, written, **rules):
    return Comparison(key, written, Rules(**{"punctuation": Punctuation.IN_WORDS} | rules), "british")


def test_work_is_seen_once_it_is_released_and_until_it_is_hidden(web, work, ada):
    classroom.type_in(work, ["nee", "rabbit", "friend"])
    assert "Nothing to see yet" in words_on(ada.get("/me/"))
    release(work.assignment)
    assert "Spellings 18 September 2 out of 3" in words_on(ada.get("/me/"))
    web.post(f"/assignments/{work.assignment_id}/release/")
    assert ada.get(f"/me/work/{work.pk}/").status_code == 404


def test_a_student_who_has_yet_to_sit_a_released_test_does_not_see_its_words(work, ada):
    release(work.assignment)
    assert ada.get(f"/me/work/{work.pk}/").status_code == 404
    enter_mark(classroom.teacher_of(work), work, work.questions()[0], Decision(Action.TEXT, "knee"))
    assert "1 out of 1 so far 2 answers are still to be marked." in seen(ada, work)
    assert "rabbit" not in seen(ada, work)


def test_feedback_has_the_handwriting_the_tricky_letters_and_a_tip(work, ada, web):
    knee, *_ = classroom.hand_in(work, ["nee", "rabbit", "friend"])
    classroom.say(knee, "text", "nee")
    release(work.assignment)
    assert "We write [k]nee This word has a quiet letter that we write but do not say." in seen(ada, work)
    own = f"/me/answers/{knee.pk}/handwriting.jpg"
    assert own in ada.get(f"/me/work/{work.pk}/").text
    assert ada.get(own).content == web.get(f"/answers/{knee.pk}/handwriting.jpg").content


def test_an_answer_awaiting_review_is_neither_wrong_nor_a_lost_point(returned, ada):
    knee, _, friend = classroom.answers_of(returned)
    put_up_for_review(knee)
    page = seen(ada, returned)
    assert "1 out of 2 so far 1 answer is still to be marked." in page
    assert "Your teacher will look at these Number 1" in page
    assert "nee" not in page
    assert [ada.get(f"/me/answers/{each.pk}/try/").status_code for each in (knee, friend)] == [404, 200]


def test_no_letters_are_pointed_at_where_nobody_is_sure_of_them(work, ada):
    enter_mark(classroom.teacher_of(work), work, work.questions()[0], Decision(Action.WRONG))
    release(work.assignment)
    assert "We write knee Look closely at each letter" in seen(ada, work)


def test_the_spelling_shown_is_the_nearest_one_that_the_teacher_typed(work, ada):
    assert "We write Sof[a]" in seen(ada, sat(work.student, "couch / Sofa", ["sofu"]))


def test_a_misspelling_that_was_accepted_for_everyone_is_never_taught(returned, ada):
    ben = returned.assignment.works.get(student__name="Ben")
    classroom.say(classroom.type_in(ben, ["knee", "rabbit", "frennd"])[2], "accept-all", "frennd")
    classroom.say(classroom.answers_of(returned)[2], "text", "frenn")
    assert "frennd" in returned.questions()[2].keys
    assert "We write friend" in seen(ada, returned).replace("[", "").replace("]", "")


@pytest.mark.parametrize(
    ("key", "written", "rules", "shown"),
    [
        ("Wednesday", "wensday", {}, "We[d]n[e]sday"),
        ("rabbit", "rabit", {}, "ra[bb]it"),
        ("their", "there", {}, "the[i]r"),
        ("cat", "dog", {}, "cat"),
        ("cat", None, {}, "cat"),
        ("London", "london", {"case": True}, "[L]ondon"),
        ("“Stop,” Mum said.", "stop mum sed", {"kind": Kind.SENTENCE}, "“Stop,” Mum s[ai]d."),
        ("sœurs", "soeur", {"language": "fr"}, "sœur[s]"),
        ("nǐ hǎo", "nǐhāo", {"language": "pinyin"}, "nǐ h[ǎ]o"),
        ("rabbit", "raddet", {"forgive_reversals": True}, "rabb[i]t"),
        ("1,250", "1350", {"kind": Kind.NUMBER}, "1,250"),
    ],
)
def test_tricky_letters_are_picked_out_in_the_teachers_own_spelling(key, written, rules, shown):
    spelling = compared(key, written, **rules).spelling
    assert "".join(f"[{piece}]" if tricky else piece for piece, tricky in spelling) == shown


@given(st.from_regex(r"[A-Za-zéœ][a-zé'-]{0,8}( [a-z]{1,5}[,.]?){0,2}", fullmatch=True), st.text(max_size=12))
def test_picking_out_letters_never_changes_the_spelling(key, written):
    assert "".join(piece for piece, _ in compared(key, written).spelling) == key


@pytest.mark.parametrize(
    ("key", "written", "pair"),
    [("bat", "pat", ("bat", "pat")), ("make", "mak", ("hope", "hop")), ("bird", "berd", ("shirt", "short"))],
)
def test_the_listening_game_drills_the_contrast_that_was_missed(key, written, pair):
    pairs = Exercises(compared(key, written), "").pairs
    assert pair in pairs
    assert ("pin", "pen") not in pairs


@pytest.mark.parametrize(("key", "written"), [("knee", "nee"), ("their", "there"), ("bat", None), ("lemon", "lemun")])
def test_there_is_no_listening_game_for_what_cannot_be_heard(key, written):
    assert Exercises(compared(key, written), "").pairs == []


def test_pinyin_is_spoken_only_from_its_characters():
    word = compared("nǐ hǎo", None, language="pinyin")
    assert [Exercises(word, prompt).spoken for prompt in ("你好 (hello)", "hello")] == ["你好", ""]


@pytest.mark.parametrize(
    ("rules", "typed", "right"),
    [
        ({}, " ÉCOLE ", True),
        ({}, "ecole", False),
        ({"accents_count": False}, "ecole", True),
        ({"case_counts": True}, "École", False),
        ({}, "ﬃ½" * 5000, False),
    ],
    ids=range(5),
)
def test_trying_again_is_judged_by_the_worksheets_rules(work, ada, rules, typed, right):
    answer = sat(work.student, "école", ["écol"], language="fr", **rules).answers.get()
    assert ("You did it!" in words_on(ada.post(f"/me/answers/{answer.pk}/try/", {"typed": typed}))) == right


def test_trying_again_stores_nothing_and_so_is_never_mastery(returned, ada, django_assert_max_num_queries):
    knee = classroom.answers_of(returned)[0]
    with django_assert_max_num_queries(20) as queries:
        assert "You did it!" in words_on(ada.post(f"/me/answers/{knee.pk}/try/", {"typed": "knee"}))
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_an_unreleased_test_does_not_show_through_the_mastered_words(returned, ada):
    *_, last = (sat(returned.student, "knee", ["knee"], days, released=days < 14) for days in (2, 7, 14))
    assert mastered_words(released_works([returned.student])) == {returned.student_id: []}
    assert "mastered" not in words_on(ada.get("/me/"))
    release(last.assignment)
    assert "Words you have mastered knee" in words_on(ada.get("/me/"))


def test_a_comment_stays_text_for_the_student_and_the_teacher(web, returned, ada):
    comment = "</textarea><b>Bravo</b> & {{ 1 }}"
    web.post(f"/work/{returned.pk}/comment/", {"comment": comment})
    assert f"Your teacher says {comment}" in seen(ada, returned)
    assert comment in words_on(web.get(returned.get_absolute_url()))


@pytest.mark.parametrize(("comment", "problem"), [("Roar 🦖", "can't print “🦖”"), ("a" * 501, "at most 500")])
def test_a_comment_that_cannot_be_printed_is_refused_and_the_last_one_kept(web, work, comment, problem):
    web.post(f"/work/{work.pk}/comment/", {"comment": "Well\r\ndone"})
    assert problem in words_on(web.post(f"/work/{work.pk}/comment/", {"comment": comment}))
    work.refresh_from_db()
    assert work.comment == "Well done"
