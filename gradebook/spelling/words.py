"""One word against one attempt at it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gradebook.spelling.edits import Edit, Kind, aligned, applied, bare, edits, letters
from gradebook.spelling.english import errors as english
from gradebook.spelling.english import lexicon, phonics
from gradebook.spelling.patterns import word_sets
from gradebook.spelling.slips import (
    Account,
    Slip,
    account_by_rewrites,
    mark_patterns,
    matches,
    slips_of_the_pen,
    span,
    spots_by_rewrites,
)

# Anything longer is no word, and is not sounded out.
_LONGEST_WORD = 45
_SIGNS = {"'": "apostrophe", "’": "apostrophe", "-": "hyphen"}


@dataclass(frozen=True)
class _Word:
    letters: list[str]
    plain: str
    """Lower case and without punctuation, one character to a letter."""
    places: list[int]
    """Where each letter of `plain` stands among `letters`."""
    entry: str
    """As a dictionary would list it."""

    @classmethod
    def of(cls, text: str) -> "_Word":
        whole = letters(text)
        places = [place for place, letter in enumerate(whole) if letter[0].isalnum()]
        lower = "".join(letter.lower()[0] for letter in whole).replace("’", "'")
        entry = re.sub(r"[^\w'-]|_", "", lower).strip("'-")
        return cls(whole, "".join(lower[place] for place in places), places, entry)

    def placed(self, slip: Slip) -> Slip:
        return Slip(slip.pattern, tuple(self.places[position] for position in slip.positions))


def slips_in(key: str, written: str, language: str, variety: str) -> list[Slip]:
    word, attempt = _Word.of(key), _Word.of(written)
    spelling = _spelling_slips(word, attempt, language, variety) if word.plain != attempt.plain else []
    patterns = {slip.pattern for slip in spelling}
    if patterns & {"different-word", "unfinished"}:
        return [word.placed(slip) for slip in spelling]
    if _are_homophones(word, attempt, language, variety):
        # Knowing which word is meant is the lesson. Of its letters, only what cannot be heard is worth a note.
        spelling = [Slip("homophone", span(0, len(word.plain)))] + [
            slip for slip in spelling if slip.pattern in {"silent-letter", "accent", "b-v", "ll-y"}
        ]
        patterns = {"homophone"}
    signs = list(_sign_slips(word, attempt))
    if "homophone" in patterns and word.plain != attempt.plain:
        signs = [slip for slip in signs if slip.pattern != "apostrophe"]
    return _merged([*map(word.placed, spelling), *signs])


def spots_in(key: str, language: str, variety: str) -> Iterator[Slip]:
    """Each place where the word gives a real chance of an error."""
    word = _Word.of(key)
    for place, letter in enumerate(word.letters):
        if letter.isupper():
            yield Slip("capital", (place,))
        if not letter[0].isalnum():
            inside = word.places and word.places[0] < place and (place < word.places[-1] or key.endswith("s'"))
            yield Slip(_SIGNS.get(letter, "punctuation") if inside else "punctuation", (place,))
        yield from (Slip(id, (place,)) for id in mark_patterns(letter, bare(letter), language))
    if not word.plain or len(word.plain) > _LONGEST_WORD:
        return
    spots = [Slip("reversal", positions) for positions in matches("[bdpq]", word.plain)]
    # Letters are swapped where their order is hard to hear: two vowels together, or a vowel beside r or l.
    swappable = r"([aeiou])(?!\1)[aeiou]|(?<=[^aeiou])[rl][aeiou](?=.)|[aeiou][rl](?=[^aeiourly])|gh|ht"
    spots += [Slip("transposition", positions) for positions in matches(swappable, _unaccented(word.plain))]
    if homophones_of(word.entry, language, variety):
        spots.append(Slip("homophone", span(0, len(word.plain))))
    spots += phonics.spots(_unaccented(word.entry)) if language == "en" else spots_by_rewrites(word.plain, language)
    yield from map(word.placed, spots)


def _merged(slips: list[Slip]) -> list[Slip]:
    positions: dict[str, set[int]] = {}
    for slip in slips:
        positions.setdefault(slip.pattern, set()).update(slip.positions)
    return [Slip(pattern, tuple(sorted(where))) for pattern, where in positions.items()]


def _spelling_slips(word: _Word, attempt: _Word, language: str, variety: str) -> list[Slip]:
    key, written = word.plain, attempt.plain
    if not key or not written or len(key) > _LONGEST_WORD:
        return []
    everywhere = span(0, len(key))
    changes = edits(key, written)
    if key.isdigit():
        return list(slips_of_the_pen(changes, language))
    changed = tuple(sorted({min(edit.position, len(key) - 1) for edit in changes}))
    if language == "en" and (pattern := lexicon.kinship(key, written)):
        return [Slip(pattern, changed)]
    if _are_homophones(word, attempt, language, variety) and len(changes) > 2:
        return [Slip("silent-letter", (0,))] if key.startswith(("kn", "wr")) and key[0] != written[0] else []
    if len(written) > 2 * len(key) + 2:
        return [Slip("different-word", everywhere)]
    if language == "en":
        account = _english_account(word, written, changes, variety)
    else:
        account = account_by_rewrites(key, written, changes, language)
    if (account.unexplained or not account.slips) and sorted(key) == sorted(written) and _is_one_move(changes):
        return [Slip("transposition", changed)]
    if account.unexplained and key.startswith(written) and len(changes) > 2 and 2 * len(written) <= len(key) + 1:
        return [Slip("unfinished", span(len(written), len(key)))]
    longest = max(len(key), len(written))
    # A jumble that is no English word is more often a hard try at the key, so it has to be further off.
    far = 0.7 if language == "en" and not lexicon.pronunciations(attempt.entry) else 0.5
    unlike = len(changes) > max(1 + (key[0] == written[0]), longest / 2)
    if account.unexplained and unlike and account.strangeness >= far * longest:
        return [Slip("different-word", everywhere)]
    # Where much of an attempt is beyond explaining, what looks like a pattern is as likely to be chance.
    return account.slips if account.unexplained <= 1 else []


def _is_one_move(changes: list[Edit]) -> bool:
    """Two letters have traded places, or one has hopped over two others."""
    return len(changes) == 2 and (
        changes[0].kind == Kind.SUBSTITUTION or changes[1].position - changes[0].position <= 3
    )


def _english_account(word: _Word, written: str, changes: list[Edit], variety: str) -> Account:
    """Puts right the slips of the pen, which say nothing about sounds, and then sounds out the rest."""
    entry = _unaccented(word.entry)
    if not (slips := list(slips_of_the_pen(changes, "en"))):
        return english.account(entry, _unaccented(written), variety)
    positions = {position for slip in slips for position in slip.positions}
    left = [edit for edit in changes if edit.kind != Kind.SUBSTITUTION or edit.position not in positions]
    rest = english.account(entry, _unaccented(applied(word.plain, left)), variety)
    if left and all(slip.pattern == "transposition" for slip in slips):
        # Among other changes, letters can trade places by chance, as in sixtine for sixteen.
        by_sound = english.account(entry, _unaccented(written), variety)
        if by_sound.unexplained <= rest.unexplained and by_sound.strangeness <= rest.strangeness + 0.5:
            return by_sound
    taught = [slip for swap in slips for slip in phonics.rule_broken_by(swap, word.plain)]
    return Account([*taught, *slips, *rest.slips], rest.unexplained, rest.strangeness + len(slips) / 2)


def _sign_slips(word: _Word, attempt: _Word) -> Iterator[Slip]:
    """Capitals, apostrophes, hyphens and other punctuation."""
    key, written = "".join(word.letters), "".join(attempt.letters)
    if key.isalpha() and written.isalpha() and key.islower() and written.islower():
        return
    position = 0
    for expected, given in aligned(key, written):
        here = (min(position, len(word.letters) - 1),) if word.letters else ()
        if expected != given:
            if bare(expected) == bare(given) and expected.isupper() != given.isupper():
                yield Slip("capital", here)
            for sign in (expected, given):
                if sign.strip() and not sign[0].isalnum():
                    yield Slip(_SIGNS.get(sign, "punctuation"), here)
        position += bool(expected)


def _are_homophones(word: _Word, attempt: _Word, language: str, variety: str) -> bool:
    return attempt.entry in homophones_of(word.entry, language, variety)


def homophones_of(entry: str, language: str, variety: str) -> frozenset[str]:
    if language == "en":
        return lexicon.homophones(entry, variety)
    return frozenset() if language == "pinyin" else word_sets(f"homophones-{language}").get(entry, frozenset())


def _unaccented(text: str) -> str:
    return text if text.isascii() else "".join(map(bare, text))
