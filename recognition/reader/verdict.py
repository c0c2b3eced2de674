"""Right, wrong, blank or for review: the key's likelihood weighed against its likeliest rival's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from Levenshtein import distance

from recognition.reader.ctc import Search, likeliest
from recognition.reader.reading import CROSSED_OUT, Reading
from recognition.reader.rivals import Rivals, log
from recognition.reader.rules import Kind, Punctuation, Rules, comparable, tidy, without_accents
from recognition.reader.transcript import BEAM, compared_frames, pooled, transcripts

_SURE = 0.95
# Characters told apart only by size or by a flick of the pen, and gaps, which no two hands keep alike.
_SAME_SHAPE = str.maketrans("CKMOPSUVWXYZIl/,;", "ckmopsuvwxyz111.:", " ")


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    BLANK = "blank"
    REVIEW = "review"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    text: str  # What was read. It never depends on the keys, so a RIGHT answer's may be a letter away from its key.
    confidence: float  # The probability of `text`, in what the rules count.
    key: str  # The accepted answer closest to the writing, as it was given.
    near_miss: bool  # A WRONG vocabulary answer that is the right word, misspelt.
    sure: bool  # The letters of `text` can be diagnosed without a person looking.


def read_text(reading: Reading, rules: Rules, search: Search = BEAM) -> tuple[str, float]:
    """What is written, and the probability of that in what the rules count."""
    found = transcripts(reading, rules, search)
    text = next(iter(found))
    return text, min(pooled(found, lambda other: comparable(other, rules))[comparable(text, rules)], 1.0)


def judge(reading: Reading, keys: Sequence[str], rules: Rules, caution: float = 1.0) -> Judgement:
    """A `caution` above 1 leaves more answers for review, and one below 1 calls more of them wrong."""
    accepted = _accepted(keys, rules)
    if not reading.sizes:
        return Judgement(Verdict.BLANK, "", 1.0, keys[0], near_miss=False, sure=True)
    text, confidence = read_text(reading, rules)
    written = comparable(text, rules)
    frames = compared_frames(reading, accepted, rules)
    answers = pooled(likeliest(frames), lambda tokens: comparable(tokens, rules))
    best = next(iter(answers))

    if best and best in accepted:
        return Judgement(Verdict.RIGHT, text, confidence, accepted[best], near_miss=False, sure=best == written)

    rivals = {form: Rivals(form, answers, frames, rules) for form in accepted if form != best}
    allowed = [form for form in rivals if rivals[form].allow_the_key(caution)]
    if best and allowed:
        form = min(allowed, key=lambda form: rivals[form].lead)
        return Judgement(Verdict.RIGHT, text, confidence, accepted[form], near_miss=False, sure=form == written)

    near = sum(share for answer, share in answers.items() if _near_miss(answer, accepted, rules))
    near /= sum(answers.values()) or 1.0
    key = accepted[_closest(best, accepted)]
    ruled_out = all(each.rule_out_the_key(caution) for each in rivals.values())
    if 0.1 < near < 0.9 or not ruled_out or any(_may_be_misread(best, written, form) for form in accepted):
        return Judgement(Verdict.REVIEW, text, confidence, key, near_miss=False, sure=False)
    sure = confidence >= _SURE and written == best and not _crossed_out(reading)
    return Judgement(Verdict.WRONG, text, confidence, key, near_miss=near >= 0.9, sure=sure)


def _may_be_misread(best: str, written: str, key: str) -> bool:
    """Differences that a person should settle however clear the ink looks."""
    return (
        not best  # Only crossed-out ink, or marks that read as nothing.
        or not written
        or written == key
        or best.translate(_SAME_SHAPE) == key.translate(_SAME_SHAPE)  # Only gaps, or c for C.
        or written.startswith(key + " ")  # A further word may be crossed out, or the teacher's.
        or (" " in written and " " not in key)
        or (written[:-1] == key and written[-1] in "vVxX")  # As a tick or a cross is read.
    )


def _crossed_out(reading: Reading) -> bool:
    return CROSSED_OUT in reading.chars and any(dict(frame).get(CROSSED_OUT, 0) > 0.1 for frame in reading.frames())


def judge_text(text: str, keys: Sequence[str], rules: Rules) -> Judgement:
    """The same rules, for text that a person has typed."""
    accepted = _accepted(keys, rules)
    text, written = tidy(text), comparable(text, rules)
    if not text:
        return Judgement(Verdict.BLANK, "", 1.0, keys[0], near_miss=False, sure=True)
    verdict = Verdict.RIGHT if written in accepted else Verdict.WRONG
    near_miss = verdict == Verdict.WRONG and _near_miss(written, accepted, rules)
    return Judgement(verdict, text, 1.0, accepted[_closest(written, accepted)], near_miss, sure=True)


def alternatives(reading: Reading, keys: Sequence[str], rules: Rules, count: int = 4) -> list[str]:
    """Other plausible readings for a teacher to pick from, likely misspellings of a key first."""
    accepted = _accepted(keys, rules)
    spellings: dict[str, str] = {}
    scores: dict[str, float] = {}
    for text, probability in transcripts(reading, rules, partial(likeliest, width=16 + 4 * count, least=2e-4)).items():
        form = comparable(text, rules)
        if form and form not in accepted:
            spellings.setdefault(form, text)
            scores[form] = scores.get(form, 0.0) + probability

    def plausibility(form: str) -> float:
        # Children's misspellings stay near the word: each further edit makes one about a seventh as likely.
        return log(scores[form]) - 2 * min(distance(form, key) for key in accepted)

    return [spellings[form] for form in sorted(scores, key=plausibility, reverse=True)[:count]]


def _accepted(keys: Sequence[str], rules: Rules) -> dict[str, str]:
    """Each comparable form that is right, with the key that it comes from."""
    if isinstance(keys, str) or not keys:
        raise ValueError("An answer is judged against a list of one or more keys.")
    accepted: dict[str, str] = {}
    for key in keys:
        accepted.setdefault(comparable(key, rules), key)
        if rules.punctuation == Punctuation.IGNORED and not key.isalpha():
            # Where a hyphen or an apostrophe may be left out, it may also leave a gap.
            gapped = re.sub(r"(?<=[^\W\d])['-](?=[^\W\d])", " ", tidy(key))
            accepted.setdefault(comparable(gapped, rules), key)
    return accepted


def _closest(answer: str, accepted: dict[str, str]) -> str:
    return min(accepted, key=lambda form: distance(answer, form))


def _near_miss(answer: str, accepted: dict[str, str], rules: Rules) -> bool:
    """One edit in a word of four or five letters, two in a longer one, or only accents and capitals in any."""
    return rules.kind == Kind.VOCABULARY and any(
        distance(answer, key) <= (len(key) >= 4) + (len(key) >= 6)
        or without_accents(answer).lower() == without_accents(key).lower()
        for key in accepted
    )
