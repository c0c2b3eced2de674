import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradebook.assigning.giving import assign, copy_worksheet
from gradebook.practice.attempts import Asked
from recognition.reader.rules import Kind, Rules, comparable
from tests.classroom import make_class, say, type_in
from tests.practice.helpers import on, records, sit


def test_a_word_is_spaced_out_and_mastered_on_its_third_right_day(school_class):
    sit(school_class, "knee, cat", Ada="nee, cat")
    assert {word: record.due for word, record in records().items()} == {"knee": on(0)}
    for day, due, mastered_on in ((1, on(3), None), (4, on(11), None), (12, None, on(12)), (20, None, on(12))):
        sit(school_class, "knee", day, Ada="knee")
        assert (records()["knee"].due, records()["knee"].mastered_on) == (due, mastered_on)


def test_two_tests_on_one_day_are_one_day_and_the_day_of_a_miss_is_none(school_class):
    for day, written in ((0, "knee"), (0, "nee"), (0, "knee"), (1, "knee"), (1, "knee"), (2, "knee")):
        sit(school_class, "knee", day, Ada=written)
    assert records()["knee"].right_days == [on(1), on(2)]


def test_a_new_miss_starts_a_word_again_until_the_teacher_corrects_it(school_class):
    for day, written in enumerate(("nee", "knee", "knee", "knee")):
        sit(school_class, "knee", day, Ada=written)
    [answer] = sit(school_class, "knee", 9, Ada="kne")["Ada"]
    assert (records()["knee"].mastered_on, records()["knee"].due) == (None, on(9))
    say(answer, "right")
    assert records()["knee"].mastered_on == on(3)


def test_accepting_it_anyway_does_not_make_it_right(school_class):
    sit(school_class, "knee, big", Ada="nee, bigg")
    for answer in sit(school_class, "knee, big", 1, Ada="kne, large")["Ada"]:
        say(answer, "accept")
    assert {word: (each.missed_on, each.right_days) for word, each in records().items()} == {
        "knee": (on(1), []),
        "big": (on(0), []),
    }


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ("knee", {"title": "Knee words"}),
        ("knee", {"instructions": "Bend your knees."}),
        ("knee, Your knee is in your [leg]", {}),
    ],
)
def test_a_word_that_could_be_copied_from_the_page_never_counts(school_class, words, printed):
    sit(school_class, "knee", Ada="nee")
    sit(school_class, words, 1, Ada="knee, leg" if "leg" in words else "knee", **printed)
    assert records()["knee"].right_days == []


def test_a_short_word_is_not_copied_from_inside_another(school_class):
    sit(school_class, "he", Ada="hee")
    sit(school_class, "he", 1, Ada="he", title="The test")
    assert records()["he"].right_days == [on(1)]


def test_an_answer_awaiting_review_a_blank_and_a_sum_are_no_errors(school_class):
    waiting, *_ = sit(school_class, "knee, cat, 7 x 8 = 56", Ada="nee, , 54")["Ada"]
    type(waiting).objects.filter(pk=waiting.pk).update(outcome="review", letters=None)
    assert records() == {}


def test_words_inside_sentences_are_missed_and_mastered_one_by_one(school_class):
    sit(school_class, "Because my friend went to London we cried.", Ada="becos my frend to lundon we cried")
    assert {word: each.written for word, each in records().items()} == {
        "Because": "becos",
        "friend": "frend",
        "London": "lundon",
    }
    sit(school_class, "My friend ran because it rained.", 1, Ada="My friend ran because it raned.")
    assert [records()[word].right_days for word in ("Because", "friend", "London")] == [[on(1)], [on(1)], []]


def test_a_forgiven_reversal_is_no_error_inside_a_sentence(school_class):
    school_class.students.filter(name="Ada").update(forgive_reversals=True)
    sit(school_class, "The dog was little.", Ada="The bog was litle.", Ben="The bog was little.")
    assert (list(records()), list(records("Ben"))) == (["little"], ["dog"])


def test_pinyin_sentences_are_taken_apart_too(school_class):
    sit(school_class, "Wǒ shì lǎoshī.", language="pinyin", Ada="wǒ shì lǎosī")
    assert {word: each.written for word, each in records().items()} == {"lǎoshī": "lǎosī"}


def test_a_test_that_ignores_accents_cannot_show_that_one_was_learnt(school_class):
    sit(school_class, "élève, chat", language="fr", Ada="eleve, cha")
    sit(school_class, "élève, chat", 1, language="fr", accents_count=False, Ada="eleve, chat")
    assert (records()["élève"].right_days, records()["chat"].right_days) == ([], [on(1)])


@pytest.mark.parametrize("kind", ["spelling", "vocabulary"])
def test_a_spelling_accepted_for_everyone_is_never_the_word_to_learn(school_class, teacher, kind):
    sit(school_class, "rabbit", Ada="rabet")
    [answer] = sit(school_class, "rabbit", 1, kind=kind, Ada="rabit", Ben="rabitt")["Ada"]
    say(answer, "accept-all", "rabit")
    copy = copy_worksheet(answer.question.worksheet, teacher)
    type_in(assign(copy, school_class, school_class.students.filter(name="Cy"), on(2)).works.get(), ["rabi"])
    assert records()["rabbit"].right_days == []
    assert [each.target.accepted for name in ("Ben", "Cy") for each in records(name).values()] == [("rabbit",)] * 2


def test_the_word_is_spelt_the_classs_way_and_with_its_capital(teacher):
    sit(make_class(teacher, variety="american"), "colour / color, Monday", Ada="culer, munday")
    assert list(records()) == ["color", "Monday"]


TEXT = st.text("abéI' -.,?1", min_size=1, max_size=30)


@given(TEXT, TEXT, st.sampled_from(["en", "fr", "pinyin"]))
def test_only_the_keys_own_words_ever_come_out_of_a_sentence(key, written, language):
    rules = Rules(Kind.SENTENCE, language)
    attempts = Asked((key,), "", rules, "").attempts(comparable(key, rules), comparable(written, rules), False)
    assert all(each.target.word.lower() in key.lower() for each in attempts)
