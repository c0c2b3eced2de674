import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradebook.insights.evidence import LeftOut, Miss, Script, left_out, scripts
from gradebook.insights.letters import compare, confusions, word_letters
from gradebook.insights.rates import Rate, Topic, pattern_rates, pooled
from gradebook.models import Answer
from gradebook.spelling.diagnosis import diagnose
from tests.classroom import DAY, answers_of, hand_in, say, type_in
from tests.insights.reading import sit, works_of

SILENT, DOUBLING, REVERSAL = (Topic("en", id) for id in ("silent-letter", "doubling", "reversal"))


def rates_of(school_class, name):
    return pattern_rates(works_of(school_class)).get(school_class.students.get(name=name).pk, {})


def test_a_rate_is_errors_over_the_words_that_gave_a_chance(school_class):
    words = ["knee", "lamb", "write", "rabbit", "cat"]
    sit(school_class, words, Ada=["nee", "lam", "write", "rabit", "cat"], Ben=["knee", "lam", "write", "rabbit", ""])
    assert rates_of(school_class, "Ada")[SILENT] == Rate(2, 3)
    assert rates_of(school_class, "Ada")[DOUBLING] == Rate(1, 1)
    assert rates_of(school_class, "Ben")[DOUBLING] == Rate(0, 1)
    assert rates_of(school_class, "Cy") == {}
    assert pooled(pattern_rates(works_of(school_class)).values())[SILENT] == Rate(3, 6)


def test_an_error_is_its_own_chance_where_the_word_seemed_to_offer_none(school_class):
    sit(school_class, ["cat", "mat"], Ada=["catt", "mat"])
    assert rates_of(school_class, "Ada")[DOUBLING] == Rate(1, 1)


def test_excused_work_left_out_questions_and_numbers_are_not_counted(school_class):
    test = sit(school_class, ["knee", "lamb"], Ada=["nee", "lam"], Ben=["nee", "lam"])
    test.works.filter(student__name="Ben").update(excused=True)
    test.worksheet.questions.filter(number=2).update(left_out=True)
    sit(school_class, ["12"], options={"kind": "number"}, Ada=["21"])
    assert pooled(pattern_rates(works_of(school_class)).values())[SILENT] == Rate(1, 1)
    assert confusions(scripts(works_of(school_class))).counts == {("k", ""): 1}


def test_a_work_counts_once_however_it_was_found(marked, work):
    for works in (marked.works.filter(answers__outcome="wrong"), marked.works.all()[:1]):
        assert pattern_rates(works)[work.student_id][SILENT] == Rate(1, 1)


def test_each_language_has_its_own_patterns(school_class):
    sit(school_class, ["rabbit"], Ada=["rabbit"])
    sit(school_class, ["pomme"], options={"language": "fr"}, Ada=["pome"])
    rates = rates_of(school_class, "Ada")
    assert (rates[DOUBLING], rates[Topic("fr", "doubling")]) == (Rate(0, 1), Rate(1, 1))


def test_a_forgiven_reversal_shows_nowhere(school_class):
    school_class.students.filter(name="Ada").update(forgive_reversals=True)
    sit(school_class, ["bed", "rabbit"], Ada=["ded", "radit"], Ben=["ded", "rabbit"])
    assert REVERSAL not in rates_of(school_class, "Ada")
    assert rates_of(school_class, "Ben")[REVERSAL] == Rate(1, 2)
    assert confusions(scripts(works_of(school_class))).counts == {("b", "d"): 1, ("b", ""): 1}


def test_letters_count_only_once_they_are_confirmed(school_class, assignment, work):
    knee, rabbit, friend = hand_in(work, ["nee", "rabit", "friend"])
    say(knee, "wrong")
    say(rabbit, "illegible")
    Answer.objects.filter(pk=knee.pk).update(letters=None, patterns=[])
    Answer.objects.filter(pk=friend.pk).update(outcome="review", letters=None)
    type_in(assignment.works.get(student__name="Ben"), ["", "", ""])
    assert rates_of(school_class, "Ada") == {}
    assert left_out(works_of(school_class)) == [LeftOut(assignment.pk, "Spellings", 1, 1, 3)]

    say(answers_of(work)[0], "text", "nee")
    assert rates_of(school_class, "Ada")[SILENT] == Rate(1, 1)
    assert left_out(works_of(school_class)) == [LeftOut(assignment.pk, "Spellings", 1, 0, 2)]


@pytest.mark.parametrize(
    ("key", "written", "errors", "chances"),
    [
        ("knee", ["nee", "nea", "knee"], [2, 0, 0, 1], [3, 3, 3, 3]),
        ("until", ["untill", "until", "until"], [0, 0, 0, 0, 1], [3, 3, 3, 3, 3]),
        ("cat", ["scat", "dog", ""], [1, 0, 0], [1, 1, 1]),
        ("a big cat", ["a cat", "a bag cat", "a big cat"], [0, 0, 0, 1, 0, 0, 0, 0, 0], [3, 3, 2, 2, 2, 3, 3, 3, 3]),
    ],
)
def test_each_letter_of_a_word_shows_who_went_wrong_there(school_class, key, written, errors, chances):
    texts = {name: [text] for name, text in zip(("Ada", "Ben", "Cy"), written, strict=True)}
    sit(school_class, [key], options={"kind": "sentence" if " " in key else "spelling"}, **texts)
    (word,) = word_letters(scripts(works_of(school_class)))
    assert word.rates == list(zip(key, map(Rate, errors, chances), strict=True))


def test_a_mix_up_is_counted_over_the_times_its_letter_was_wanted(school_class):
    sit(school_class, ["baby", "until"], Ada=["dady", "untill"], Ben=["baby", "until"], Cy=["horse", ""])
    found = confusions(scripts(works_of(school_class)))
    assert found.counts == {("b", "d"): 2, ("", "l"): 1}
    assert (found.rate("b", "d"), found.rate("", "l")) == (Rate(2, 4), Rate(1, 4))


@given(
    st.sampled_from(["knee", "rabbit", "friend", "crocodile", "don't", "café", "a lot", "the cat sat"]).flatmap(
        lambda key: st.tuples(st.just(key), st.text(key + "bdx ", min_size=1, max_size=12).map(str.split).filter(bool))
    )
)
def test_letter_statistics_use_exactly_the_analysers_letter_edits(pair):
    key, written = pair[0], " ".join(pair[1])
    diagnosis = diagnose(key, written)
    miss = Miss(1, key, written, tuple(diagnosis.patterns))
    script = Script(1, DAY, "en", "british", False, {}, [miss])
    assert list(compare(miss, script).edits) == diagnosis.letter_edits
    assert all(0 <= rate.errors <= rate.chances for _, rate in word_letters([script])[0].rates)
