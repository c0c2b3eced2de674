from random import Random

import pytest

from gradebook.practice import bank
from gradebook.practice.activities import Source
from gradebook.practice.choosing import plan_sheet
from gradebook.practice.plans import Plan
from gradebook.practice.rounds import groups_of, print_practice
from gradebook.spelling.diagnosis import opportunities
from gradebook.spelling.patterns import LANGUAGES
from tests.classroom import make_class, say
from tests.practice.helpers import page_texts, plans, practise, sit, words

TEST = "knee, write, rabbit, bat"


def gapped(plan):
    return ["".join("_" if at in w.tricky else c for at, c in enumerate(w.text)) for w in plan.own_words]


def test_each_student_gets_their_own_errors_and_fresh_words_like_them(school_class):
    sit(school_class, TEST, Ada="nee, rite, rabbit, bat", Ben="knee, write, rabbit, pat", Cy=TEST)
    ada, ben, cy = plans(practise(school_class)).values()
    assert (ada.pattern, gapped(ada), ada.sort.labels) == ("silent-letter", ["_nee", "_rite"], ["kn", "wr"])
    assert [word[:2] in ("kn", "wr") for word in words(ada, "fresh")] == [True] * 6
    assert not set(words(ada, "fresh")) & {*TEST.split(", "), *ada.sort.words}
    assert [bank.difference(*pair) for pair in ben.pairs] == [("b", "p")] * 3
    assert ben.sort.labels == ["b", "p"]
    assert [bank.levels("en")[word] for word in words(cy, "stretch")] == [2] * 8


@pytest.mark.parametrize(
    ("language", "key", "written", "gaps"),
    [
        ("en", "Wednesday", "wensday", "We_n_sday"),
        ("en", "until", "untill", "unti_"),
        ("en", "don't", "dont", "don_t"),
        ("fr", "sœurs", "soeur", "sœur_"),
        ("de", "Straße", "strase", "Stra_e"),
        ("es", "árbol", "arvol", "_r_ol"),
        ("pinyin", "nǐ hǎo", "nǐ háo", "nǐ h_o"),
    ],
)
def test_the_gaps_are_exactly_the_letters_missed(school_class, language, key, written, gaps):
    sit(school_class, key, language=language, Ada=written)
    assert gapped(plans(practise(school_class, language=language))["Ada"]) == [gaps]


def test_a_word_marked_wrong_without_its_letters_is_still_practised(school_class):
    [answer] = sit(school_class, "knee", Ada="knee")["Ada"]
    say(answer, "wrong")
    assert gapped(plans(practise(school_class))["Ada"]) == ["_nee"]


def test_an_older_word_rests_then_comes_back_even_among_new_misses(school_class):
    sit(school_class, "friend", Ada="frend")
    sit(school_class, "friend", 1, Ada="friend")
    sit(school_class, "knee, knit, knot, wrap, lamb, comb", 2, Ada="nee, nit, nott, rapp, lam, com")
    assert "friend" not in words(plans(practise(school_class, day=2))["Ada"])
    assert words(plans(practise(school_class, day=3))["Ada"], "due") == ["friend"]


def test_groups_share_a_pattern_and_the_class_gets_its_commonest_errors(teacher):
    school_class = make_class(teacher, ["Ada", "Ben", "Cy", "Dee"])
    wrote = {"Ada": "knee, rite, rabbit, bat", "Ben": "nee, rite, rabbit, bat", "Cy": "knee, write, rabit, bat"}
    sit(school_class, TEST, Dee=TEST, **wrote)
    groups = groups_of(practise(school_class, "group"))
    assert [([each.name for each in group.students], words(group.plan, "missed")) for group in groups] == [
        (["Ada", "Ben"], ["write", "knee"]),
        (["Cy"], ["rabbit"]),
        (["Dee"], []),
    ]
    [everyone] = groups_of(practise(school_class, "class"))
    assert (len(everyone.students), words(everyone.plan, "missed")) == (4, ["write", "knee", "rabbit"])


def test_the_pdf_has_a_page_for_each_child_and_no_misspelling(school_class):
    sit(school_class, "friend, They were there.", Ada="frend, They were there", Ben="friend, They were their")
    practice = practise(school_class)
    pages = page_texts(print_practice(practice, groups_of(practice)))
    assert [page.split()[0] for page in pages] == ["Ada", "Ben", "Cy"]
    assert "friend" in pages[0].replace(" ", "")
    assert "frend" not in pages[0].split()
    assert "their / there / they're" in pages[1]


def test_an_american_class_gets_american_spellings(teacher):
    plan = plans(practise(make_class(teacher, variety="american"), pattern="variety"))["Ada"]
    assert {"color", "gray", "mom"} <= set(words(plan))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_pattern_at_every_level_makes_a_sound_sheet(language):
    source = Source(language, "british", set(), Random(1))
    for pattern, families in bank.families(language).items():
        for level in bank.LEVELS:
            plan = plan_sheet([[]], source, level, pattern)
            assert len(set(words(plan))) == len(plan.words) >= 7
            assert all(len(word.tricky) < len(word.text) for word in plan.words)
            assert pattern in {"split-word", "similar-sounds"} | opportunities(plan.words[0].text, language)
            labelled = [family for family in families if family.label in plan.sort.labels]
            assert all(sum(bool(each.letters_in(word)) for each in labelled) == 1 for word in plan.sort.words)


def test_a_plan_stored_by_the_first_release_still_opens():
    word = {"text": "knee", "tricky": [0], "reason": "missed", "also_right": [], "clue": "", "capital_missed": False}
    activities = {"sort": {"labels": [], "words": []}, "pairs": [["bat", "pat"]], "choices": []}
    stored = {"version": 1, "pattern": "silent-letter", "level": 1, "stretch": False, "words": [word], **activities}
    assert gapped(Plan.from_dict(stored)) == ["_nee"]
    assert Plan.from_dict(stored).as_dict() == stored
