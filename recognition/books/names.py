"""Whose page is it? Weighs the name written at the top against each name on the roster."""

import math
import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from recognition.books.answers import skeleton
from recognition.books.dictation import words_on
from recognition.books.line import Line
from recognition.reader.ctc import Frame, likeliest, probability_of
from recognition.reader.reading import NOTHING, Reading

TOP_LINES = 4
SURE, RIVAL = 0.9, 0.55
TEMPER = 0.6  # The reader is surer than it should be, so its likelihoods are raised to this power.
A_LETTER = 0.5  # The longer a name, the less likely it is that other writing comes near it by chance.
NOBODY = 0.25
_LABELS = ("name", "nom", "prenom", "nombre", "vorname")
_AFTER_A_NAME = re.compile(r"\d|^(date|datum|fecha|class|classe|klasse|year|\w{3,6}day)$")


def rank(lines: Sequence[Line], names: Sequence[str]) -> list[float]:
    """The probability that the page is each name's. What is left of 1 is that it is none of theirs."""
    forms = _forms(names)
    odds = [0.0] * len(names)
    for reading, weight in _places(lines):
        frames = _letters_only(reading)
        text = max(found := likeliest(frames), key=lambda each: found[each])
        best = max(probability_of(text, frames), 1e-300)
        near = {form for own in forms for form in own if Levenshtein.normalized_similarity(form, text) >= 0.5}
        fits = {form: min(probability_of(form, frames) / best, 1) ** TEMPER for form in near}
        for index, own in enumerate(forms):
            here = sum(
                share * fits.get(form, 0) * math.exp(A_LETTER * min(len(form), 12)) for form, share in own.items()
            )
            odds[index] = max(odds[index], weight * here)
    return [each / (sum(odds) + NOBODY) for each in odds]


def share_out(pages: Sequence[Sequence[float]]) -> list[int | None]:
    """For each page, the index of its student, or None to ask. Nobody gets a page merely by being left over."""
    owners: list[int | None] = []
    for at, page in enumerate(pages):
        best = max(range(len(page)), key=page.__getitem__, default=None)
        sure = best is not None and page[best] >= SURE
        claimed = best is not None and any(other[best] >= RIVAL for place, other in enumerate(pages) if place != at)
        owners.append(best if sure and not claimed else None)
    return owners


def _forms(names: Sequence[str]) -> list[dict[str, float]]:
    """The ways in which each child may write their name, and how readily."""
    parts = [[skeleton(part) for part in " ".join(reversed(name.split(",", 1))).split()] or [""] for name in names]
    firsts = {own[0] for own in parts}
    forms = []
    for first, *rest in parts:
        # Samuel may write Sam, which matters where the class has a Sam too.
        own = {short: 0.3 for short in firsts if short and first.startswith(short)} | {first: 1.0}
        if rest:
            own |= {rest[-1] + first: 0.3, first + rest[0]: 1.0, first + rest[-1][:1]: 1.0}
            own |= {first + rest[-1]: 1.0, first + "".join(rest): 1.0}
        forms.append({form: share for form, share in own.items() if form})
    return forms


def _places(lines: Sequence[Line]) -> Iterator[tuple[Reading, float]]:
    """Stretches that may be a whole name, each with how likely a place it is for one."""
    top = sorted((line for line in lines if line.text), key=lambda line: line.middle)[:TOP_LINES]
    labelled = False
    for line in top:
        words = words_on(line, 0)
        if line.number or not words:
            continue
        start, after_label, labelled = 0, labelled, False
        if label := _label_end(line):
            start, after_label = label, True
            words = [word for word in words if word.stop > label]
            labelled = not words
        stop = next((word.start for word in words[1:] if _AFTER_A_NAME.search(word.text)), len(line.reading.sizes))
        if words:
            # Without a label or a capital, "rose" or "will" is more likely the first word of the list.
            capital = any(letter.char.isupper() for letter in words[0].letters)
            yield line.reading.part(start, stop), 1.0 if after_label else 0.7 if capital else 0.03


def _label_end(line: Line) -> int:
    """The frame after "Name:", or 0 if the line doesn't start so."""
    text = ""
    for letter in line.letters[:10]:
        text += skeleton(letter.char)
        slack = {":": 2, ";": 1, ".": 1, " ": 0}.get(letter.char, 0 if letter is line.letters[-1] else -1)
        if any(Levenshtein.distance(text, label) <= min(slack, len(label) // 2) for label in _LABELS):
            return letter.frame + 1
    return 0


def _letters_only(reading: Reading) -> list[Frame]:
    """Case, accents, gaps and punctuation don't tell one child from another."""
    tokens = {char: skeleton(char)[:1] or NOTHING for char in set(reading.chars)}
    frames: list[Frame] = []
    for entries in reading.frames():
        frame: dict[str, float] = {}
        for char, probability in entries:
            frame[tokens[char]] = frame.get(tokens[char], 0.0) + probability
        frames.append(frame)
    return frames
