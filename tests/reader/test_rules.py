import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.reader.rules import LANGUAGES, Kind, Punctuation, Rules, comparable, tidy, unreadable
from recognition.reader.verdict import Verdict, judge_text

IN_WORDS = Rules(punctuation=Punctuation.IN_WORDS)
SENTENCE = Rules(Kind.SENTENCE, punctuation=Punctuation.IN_WORDS)
STRICT = Rules(Kind.SENTENCE, case=True, punctuation=Punctuation.COUNTS)
NUMBER = Rules(Kind.NUMBER)
ANY_RULES = st.builds(
    Rules,
    st.sampled_from(Kind),
    st.sampled_from(list(LANGUAGES)),
    st.booleans(),
    st.booleans(),
    st.sampled_from(Punctuation),
    st.booleans(),
)


@pytest.mark.parametrize(
    ("pasted", "tidied"),
    [
        ("don’t", "don't"),
        ("“hi” – there…", '"hi" - there...'),
        ("\ufeff ice\u00a0\u00a0cream\t\r\n", "ice cream"),
        ("be\u00adca\u200buse", "because"),
        ("e\u0301te\u0301", "été"),
        ("ﬁsh，１２", "fish,12"),
        ("−1½", "-1 1/2"),
        ("5²", "5²"),
    ],
)
def test_what_a_word_processor_adds_is_tidied_away(pasted, tidied):
    assert tidy(pasted) == tidied


@pytest.mark.parametrize(
    ("written", "key", "rules"),
    [
        ("Because.", "because", Rules()),
        ("dont", "don’t", Rules()),
        ("well known", "well-known", Rules()),
        ('"don\'t!"', "don't", IN_WORDS),
        ("ete", "été", Rules(language="fr", accents=False)),
        ("coeur", "cœur", Rules(language="fr")),
        ("l' eau", "l’eau", Rules(language="fr", punctuation=Punctuation.IN_WORDS)),
        ("nǐhǎo", "nǐ hǎo", Rules(language="pinyin")),
        ("ded", "bed", Rules(forgive_reversals=True)),
        ("yes,i can", "Yes, I can.", SENTENCE),
        ("I came I saw", "I came – I saw", SENTENCE),
        ("Yes , I can .", "Yes, I can.", STRICT),
        ("1000", "1,000", NUMBER),
        ("1 000 000", "1,000,000", NUMBER),
        (".5", "0.5", NUMBER),
        ("- 4.", "−4", NUMBER),
        ("12cm", "12 cm", NUMBER),
        ("1 1/2", "1½", NUMBER),
        ("3,5", "3.5", Rules(Kind.NUMBER, "fr")),
        ("1.000,5", "1000,5", Rules(Kind.NUMBER, "de")),
    ],
)
def test_what_does_not_count_costs_no_mark(written, key, rules):
    assert judge_text(written, [key], rules).verdict == Verdict.RIGHT


@pytest.mark.parametrize(
    ("written", "key", "rules"),
    [
        ("alot", "a lot", Rules()),
        ("to gether", "together", Rules()),
        ("ded", "bed", Rules()),
        ("dont", "don't", IN_WORDS),
        ("london", "London", Rules(case=True)),
        ("ete", "été", Rules(language="fr")),
        ("à", "a", Rules(language="fr")),
        ("Strasse", "Straße", Rules(language="de")),
        ("ano", "año", Rules(language="es", accents=False)),
        ("lu", "lǜ", Rules(language="pinyin", accents=False)),
        ("Yes I can.", "Yes, I can.", STRICT),
        ("It is 35 m", "It is 3.5 m", SENTENCE),
        ("4", "-4", Rules()),
        ("35", "3.5", NUMBER),
        ("3,5", "3.5", NUMBER),
        ("4", "-4", NUMBER),
        ("12", "1/2", NUMBER),
        ("11/2", "1 1/2", NUMBER),
        ("50", "50%", NUMBER),
        ("0125", "0,125", NUMBER),
        ("1,000", "1000", Rules(Kind.NUMBER, "fr")),
    ],
)
def test_what_counts_is_marked(written, key, rules):
    assert judge_text(written, [key], rules).verdict == Verdict.WRONG


@pytest.mark.parametrize(
    ("written", "key", "near"),
    [("car", "cat", False), ("ete", "été", True), ("chein", "chien", False), ("chin", "chien", True),
     ("mezon", "maison", False), ("meson", "maison", True)],
)  # fmt: skip
def test_a_near_miss_allows_fewer_edits_in_a_short_word(written, key, near):
    judgement = judge_text(written, ["ordinateur", key], Rules(Kind.VOCABULARY, "fr"))
    assert (judgement.verdict, judgement.key, judgement.near_miss) == (Verdict.WRONG, key, near)
    assert not judge_text(written, [key], Rules(Kind.SPELLING, "fr")).near_miss


def test_nothing_typed_is_blank_but_a_question_mark_is_wrong():
    assert judge_text(" \u200b", ["cat"], Rules()).verdict == Verdict.BLANK
    assert judge_text("?", ["cat"], Rules()).verdict == Verdict.WRONG


def test_a_key_is_refused_only_for_characters_that_count():
    assert unreadable("nǚ garçon Straße cœur don’t", Rules()) == []
    assert unreadable("smørrebrød 猫", Rules()) == ["ø", "猫"]
    assert unreadable("¿Qué?", Rules(language="es")) == []
    assert unreadable("¿Qué?", Rules(language="es", punctuation=Punctuation.COUNTS)) == ["¿"]
    assert unreadable("Åsa", Rules()) == ["å"]
    assert unreadable("Åsa", Rules(accents=False)) == []
    assert unreadable("£5", NUMBER) == ["£"]


@given(st.text())
def test_tidying_twice_changes_nothing(text):
    assert tidy(tidy(text)) == tidy(text)


@given(st.text(), ANY_RULES)
def test_typing_the_key_is_never_wrong(key, rules):
    assert comparable(tidy(key), rules) == comparable(key, rules)
    assert judge_text(key, [key], rules).verdict == (Verdict.RIGHT if tidy(key) else Verdict.BLANK)
