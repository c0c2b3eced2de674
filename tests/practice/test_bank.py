import re

import pytest

from gradebook.practice import bank
from gradebook.practice.attempts import LONGEST_WORD, WORD
from gradebook.practice.starters import starters
from gradebook.spelling.diagnosis import diagnose, opportunities
from gradebook.spelling.english.lexicon import pronunciations, respelt
from gradebook.spelling.patterns import LANGUAGES, catalogue, word_sets
from gradebook.spelling.words import homophones_of
from recognition.reader.rules import Rules, unreadable, without_accents
from worksheets.paper.fonts import unprintable

TWINS = {"b": "p", "p": "b", "d": "t", "t": "d", "f": "v", "v": "f", "g": "k", "z": "s"}


def listed(language):
    for pattern, families in bank.families(language).items():
        for family in families:
            assert len(family.by_level) == len(bank.LEVELS)
            yield from ((pattern, family, word) for level in family.by_level for word in level)


def shows(pattern, family, word, language):
    """The analyser offers the pattern in the word, or names it once the error is made."""
    if pattern in opportunities(word, language):
        return True
    slip = f"{word[:2]} {word[2:]}" if pattern == "split-word" else word.replace(family.label, TWINS[family.label], 1)
    return pattern in diagnose(word, slip, language).patterns


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_word_has_its_pattern_and_can_be_printed_and_marked(language):
    for pattern, family, word in listed(language):
        assert shows(pattern, family, word, language), (pattern, word)
        assert family.label == bank.UNSORTED or 0 < len(family.letters_in(word)) < len(word), word
        assert not unreadable(word, Rules(language=language)) + unprintable(word)
        assert len(word) <= LONGEST_WORD


def test_every_english_word_is_in_cmudict_and_spelt_the_british_way():
    pairs = [word for own in bank.pattern_pairs("en").values() for pair in own for word in pair]
    starting = [word for each in starters().values() if each.language == "en" for word in each.words]
    for entry in [*bank.levels("en"), *pairs, *starting]:
        for word in re.split("[ -]", without_accents(entry.lower())):
            assert pronunciations(word) or word in {"puree", "saute"}, word
            assert respelt(word, "british") == word
    assert all(respelt(word, "american") == word for word in pairs)
    assert len(bank.levels("en")) >= 1200


def test_every_english_pattern_that_words_can_teach_has_enough_at_each_level():
    teachable = {id for id, pattern in catalogue("en").items() if pattern.teachable}
    assert teachable - set(bank.families("en")) == {"missing-word", "punctuation"}
    for pattern, families in bank.families("en").items():
        sizes = [sum(len(family.by_level[level - 1]) for family in families) for level in bank.LEVELS]
        assert min(sizes) >= 5 or pattern == "accent", (pattern, sizes)


def test_the_levels_get_harder():
    lengths = [[len(word) for word, at in bank.levels("en").items() if at == level] for level in bank.LEVELS]
    first, second, third = (sum(each) / len(each) for each in lengths)
    assert first + 1 < second < third - 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_contrast_pair_differs_in_one_place_and_can_be_told_apart_by_ear(language):
    for one, other in (pair for own in bank.pattern_pairs(language).values() for pair in own):
        assert max(map(len, bank.difference(one, other))) <= 2
        assert all(other not in homophones_of(one, language, variety) for variety in ("british", "american"))
        assert language != "en" or not set(pronunciations(one.lower())) & set(pronunciations(other))


def test_contrast_pairs_have_the_expected_letter_first():
    assert ("bat", "pat") in bank.contrast_pairs("b", "p", "en")
    assert ("pat", "bat") in bank.contrast_pairs("p", "b", "en")
    assert ("hope", "hop") in bank.contrast_pairs("e", "", "en")
    assert bank.contrast_pairs("b", "v", "es") == []  # They sound the same.


@pytest.mark.parametrize("name", ["en", "british", "american", "fr", "es", "de"])
def test_every_homophone_that_a_child_might_be_set_has_a_sentence(name):
    sentences = bank.sentences(name if name in LANGUAGES else "en")
    assert set(word_sets(f"homophones-{name}")) - set(sentences) <= {"caste", "chaste", "guerrilla", "heroin"}


def test_a_starter_list_can_be_read_out_word_by_word():
    for starter in starters().values():
        assert not set(starter.words) & set(WORD.findall(starter.title.lower()))
        for variety in ("british", "american"):
            assert [word for word in starter.words if homophones_of(word.lower(), starter.language, variety)] == []
