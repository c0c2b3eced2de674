"""Weighs a key against the other things that the ink may say, and how likely a child is to have written each."""

import math
import unicodedata
from collections.abc import Sequence

from Levenshtein import distance

from recognition.reader.ctc import Frame, probability_of
from recognition.reader.rules import Kind, Rules
from recognition.reader.slips import rare_slips

# All in nats. A rival's lead is log P(rival) - log P(key).
_FORGIVEN = 2.0
_FORGIVEN_IF_MISREAD = 5.5
_PROOF = 6.5
_A_FURTHER_EDIT = 5.0
_A_RARE_SLIP = 6.0
_MOST_PROOF_A_WORD = 21.0
_ILLEGIBILITY = 3.0  # Times -log P(best reading).
_LEGIBLE_LINE = 0.7  # Each further word is a chance of a confident misreading, so a line must be clear throughout.


class Rivals:
    def __init__(self, key: str, answers: dict[str, float], frames: Sequence[Frame], rules: Rules) -> None:
        """`answers` are the likeliest readings, best first. The key is not the best."""
        self._key, self._rules = key, rules
        self._best, self._legibility = next(iter(answers.items()))
        if key in answers:
            self.lead = log(self._legibility) - log(answers[key])
        else:  # Both by the forward sum, so that ink which does not count weighs the same on each.
            best, own = (probability_of(unicodedata.normalize("NFD", text), frames) for text in (self._best, key))
            self.lead = max(log(best) - log(own), 0)
        self._leads = {
            text: self.lead + log(share) - log(self._legibility) for text, share in answers.items() if text != key
        }

    def allow_the_key(self, caution: float) -> bool:
        """A word gets the benefit of a small doubt. A number does not: 5 for -5 is just the slip that a child makes."""
        return self._rules.kind != Kind.NUMBER and all(
            lead * max(caution, 1) <= self._forgiven(rival) for rival, lead in self._leads.items()
        )

    def rule_out_the_key(self, caution: float) -> bool:
        """A misspelling differs clearly in a letter or two. Hard handwriting differs faintly in many, which adds up."""
        if (
            " " in self._key
            and self._legibility < _LEGIBLE_LINE
            and 3 * distance(self._best, self._key) <= len(self._key)
        ):
            return False
        return any(lead >= caution * self._proof(rival) for rival, lead in self._leads.items())

    def _forgiven(self, rival: str) -> float:
        # In vocabulary a child may be reaching for another word altogether, so no letter is unlikely.
        misread = rare_slips(self._key, rival, self._rules) == distance(self._key, rival)
        return _FORGIVEN_IF_MISREAD if misread and self._rules.kind != Kind.VOCABULARY else _FORGIVEN

    def _proof(self, rival: str) -> float:
        unlikeliness = _A_FURTHER_EDIT * (distance(self._key, rival) - 1)
        unlikeliness += _A_RARE_SLIP * rare_slips(self._key, rival, self._rules)
        most = _MOST_PROOF_A_WORD * (1 + self._key.count(" "))
        return min(_PROOF + unlikeliness, most) - _ILLEGIBILITY * log(self._legibility)


def log(probability: float) -> float:
    return math.log(max(probability, 1e-300))
