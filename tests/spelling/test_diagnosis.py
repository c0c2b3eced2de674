import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gradebook.spelling.diagnosis import Finding, diagnose, opportunities, tricky_letters
from gradebook.spelling.edits import TooLongError, letters
from gradebook.spelling.patterns import LANGUAGES, VARIETIES, catalogue

FIRST_PATTERN = {
    "en": {
        "transposition": "girl:gril from:form was:saw animal:aminal",
        "reversal": "bed:ded dog:bog pig:qig quiz:puiz",
        "doubling": "rabbit:rabit until:untill hopping:hoping success:sucess curry:cury",
        "silent-letter": "knife:nife thumb:thum write:rite knee:nee lamb:lam guess:gess fright:frit nose:knose",
        "silent-e": "make:mak fine:fin cake:caik square:squar tomato:tomatoe",
        "short-vowel": "bed:bid drum:dram",
        "vowel-team": "rain:rane boat:bote light:lite spread:spred claw:clor",
        "r-controlled": "bird:berd burst:birst hearth:harth",
        "digraph": "duck:duk phone:fone whisk:wisk thin:fin match:mach",
        "blend": "jump:jup stamp:samp frog:fog",
        "syllable-join": "handbag:handag absent:abent",
        "ending": "jumped:jumpt hoping:hopeing babies:babys jumped:jump luckier:luckyer frying:fring basically:basicly",
        "suffix": "motion:moshun apple:appel crucial:crucal",
        "homophone": "their:there flour:flower knights:nights waited:weighted",
        "sounds-right": "said:sed wash:wosh mother:muther",
        "capital": "London:london",
        "apostrophe": "don't:dont don't:do'nt",
        "accent": "café:cafe",
        "hyphen": "twenty-one:twentyone",
        "ie-ei": "shield:sheild deceive:decieve",
        "soft-c-g": "pencil:pensil giraffe:jiraffe changeable:changable",
        "k-sound": "kettle:cettle queen:kween",
        "x-sound": "explode:exsplode fox:foks",
        "final-y": "jelly:jellie",
        "long-vowel": "tiger:tieger",
        "unstressed-vowel": "lemon:lemun camera:camra pyramid:pyrmid",
        "similar-sounds": "van:fan glove:glothe",
        "missing-syllable": "probably:probly",
        "extra-syllable": "umbrella:umberella remember:rememember",
        "word-form": "swam:swum",
        "variety": "colour:color centre:center travelling:traveling",
        "different-word": "cat:dog elephant:giraffe big:large",
        "unfinished": "crocodile:croc",
    },
    "fr": {
        "accent": "école:ecole garçon:garcon mère:mére",
        "ending": "mangé:manger chats:chat jouent:joue",
        "silent-letter": "petit:peti hiver:iver",
        "nasal-vowel": "lapin:lapain",
        "vowel-team": "bateau:bato",
        "doubling": "pomme:pome",
        "homophone": "sont:son à:a",
        "apostrophe": "l'école:lécole",
        "different-word": "chien:maison",
    },
    "es": {
        "b-v": "vivir:bibir",
        "silent-letter": "ahora:aora",
        "ll-y": "llave:yave",
        "doubling": "perro:pero",
        "s-sound": "zapato:sapato",
        "m-before-b-p": "campo:canpo",
        "accent": "niño:nino árbol:arbol",
    },
    "de": {
        "s-sound": "Straße:Strasse",
        "ie-ei": "spielen:speilen",
        "final-consonant": "Hund:Hunt",
        "accent": "schön:schon Hände:Hende",
        "capital": "Hund:hund",
        "silent-letter": "fahren:faren",
    },
    "pinyin": {
        "tone": "mā:mǎ nǐ:ni lǜ:lǘ hǎo:haǒ",
        "u-umlaut": "nǚ:nǔ qù:qǜ",
        "zh-z": "zhōng:zōng sì:shì",
        "n-ng": "xīng:xīn fàn:fàng",
        "j-q-x": "xiè:shiè",
    },
}


@pytest.mark.parametrize(
    ("language", "pair", "pattern"),
    [
        (language, pair, pattern)
        for language, patterns in FIRST_PATTERN.items()
        for pattern, pairs in patterns.items()
        for pair in pairs.split()
    ],
)
def test_the_pattern_a_teacher_would_name_comes_first(language, pair, pattern):
    assert diagnose(*pair.split(":"), language).patterns[:1] == [pattern]


@pytest.mark.parametrize(
    ("key", "written", "patterns"),
    [
        ("train", "trane", ["vowel-team"]),  # The e is part of the same choice, and no silent-e error.
        ("bake", "back", ["silent-e"]),  # Nor is this ck an error of its own.
        ("fifteen", "fiftine", ["vowel-team"]),  # These letters trade places only by chance.
        ("clapped", "claped", ["doubling", "ending"]),
        ("knight", "night", ["homophone", "silent-letter"]),
        ("they're", "their", ["homophone"]),
        ("it's", "its", ["homophone", "apostrophe"]),
        ("Wednesday", "wenesday", ["silent-letter", "capital"]),
        ("photograph", "fotagraf", ["digraph", "unstressed-vowel", "sounds-right"]),
        ("sloppiness", "slopiness", ["doubling"]),
        ("purple", "purrple", ["doubling"]),
        ("lamppost", "lamp post", ["split-word"]),
        ("pastime", "past time", ["split-word"]),
        ("brand", "bend", []),  # Another word, and not a lost blend and a short vowel.
        ("plum", "glum", []),
        ("chat", "cant", []),
        ("42", "57", []),
    ],
)
def test_no_more_is_claimed_than_the_letters_show(key, written, patterns):
    assert diagnose(key, written).patterns == patterns


def test_a_lost_tone_and_lost_dots_on_one_letter_are_both_named():
    assert diagnose("nǚ", "nu", "pinyin").patterns == ["u-umlaut", "tone"]


def test_what_sounds_the_same_depends_on_the_class_variety():
    assert diagnose("caught", "court", variety="british").patterns == ["homophone"]
    assert "homophone" not in diagnose("caught", "court", variety="american").patterns
    assert diagnose("raft", "rarft", variety="british").patterns == ["r-controlled"]
    assert diagnose("raft", "rarft", variety="american").patterns == []
    assert diagnose("color", "colour", variety="american").patterns == ["variety"]


@pytest.mark.parametrize(
    ("key", "written", "pattern"),
    [
        ("wrobble", "robble", "silent-letter"),
        ("splaik", "splake", "vowel-team"),
        ("phrindle", "frindle", "digraph"),
        ("flavourless", "flavourles", "doubling"),
    ],
)
def test_words_that_are_in_no_dictionary_are_still_sounded_out(key, written, pattern):
    assert diagnose(key, written).patterns[0] == pattern


def test_a_finding_points_at_the_letters_in_the_whole_sentence():
    assert diagnose("My knee hurts, Mum.", "My nee herts, Mum.").findings == [
        Finding("silent-letter", "knee", (3,)),
        Finding("r-controlled", "hurts", (9, 10)),
    ]


@pytest.mark.parametrize(
    ("written", "findings"),
    [
        ("we went to playground", [("missing-word", "the")]),
        ("we went too playground", [("missing-word", "the"), ("homophone", "to")]),
        ("we went to to the playground", [("extra-word", "went")]),
        ("we went to the play ground", [("split-word", "playground")]),
        ("wewent to the playground", [("joined-words", "we went")]),
        ("wewet to the playground", [("joined-words", "we went"), ("blend", "went")]),
        ("went we to the playground", [("word-order", "we went to the playground")]),
        ("we went to the shops", [("different-word", "playground")]),
    ],
)
def test_a_sentence_is_explained_word_by_word(written, findings):
    diagnosis = diagnose("we went to the playground", written)
    assert [(finding.pattern, finding.word) for finding in diagnosis.findings] == findings
    assert not diagnosis.different_word


def test_a_different_word_stays_out_of_letter_statistics():
    alone = diagnose("cat", "dog")
    assert (alone.different_word, len(alone.edits), alone.letter_edits) == (True, 3, [])
    in_a_sentence = diagnose("a big white rabbit", "a small white rabit")
    assert [(edit.position, edit.expected) for edit in in_a_sentence.letter_edits] == [(15, "b")]


@pytest.mark.parametrize(("key", "written"), [("enough", "inuf"), ("scissors", "sizuz"), ("thing", "fin")])
def test_a_brave_try_by_ear_is_not_called_a_different_word(key, written):
    assert not diagnose(key, written).different_word


@pytest.mark.parametrize(
    ("word", "pattern", "picked"),
    [
        ("knee", "silent-letter", "k"),
        ("knee", "vowel-team", "ee"),
        ("cat", "silent-letter", ""),
        ("cat", "vowel-team", ""),
        ("rabbit", "doubling", "bb"),
        ("curry", "doubling", "rr"),
        ("night", "silent-letter", "gh"),
        ("babies", "ending", "ies"),
        ("thing", "ending", ""),
        ("shed", "ending", ""),
        ("farm", "r-controlled", "ar"),
        ("string", "blend", "str"),
        ("station", "suffix", "tion"),
        ("I don't know", "apostrophe", "'"),
        ("I don't know", "silent-letter", "k"),
    ],
)
def test_a_word_offers_only_the_patterns_that_are_in_it(word, pattern, picked):
    assert "".join(word[position] for position in tricky_letters(word, pattern)) == picked
    assert (pattern in opportunities(word)) == bool(picked)


texts = st.one_of(st.text("aeiouybdghklnrstcx' -éǚñßA.", max_size=14), st.text(max_size=8))


@given(texts, texts, st.sampled_from(LANGUAGES), st.sampled_from(VARIETIES))
@example("a-", "-", "en", "british")
@example("'", "a", "en", "british")
def test_any_text_gets_known_patterns_that_point_inside_the_key(key, written, language, variety):
    diagnosis = diagnose(key, written, language, variety)
    assert {*diagnosis.patterns, *opportunities(key, language, variety)} <= set(catalogue(language))
    assert all(0 <= position < len(letters(key)) for finding in diagnosis.findings for position in finding.positions)
    assert diagnose(key, key, language, variety).findings == []


def test_what_cannot_be_analysed_is_refused_by_name():
    with pytest.raises(ValueError, match="no spelling patterns for 'cy'"):
        diagnose("cath", "cat", "cy")
    with pytest.raises(ValueError, match="british or american"):
        diagnose("cat", "kat", variety="scottish")
    with pytest.raises(TooLongError):
        opportunities("word " * 200)
