"""Reads and marks labelled samples, and sets what was read beside what was written."""

from collections.abc import Sequence
from dataclasses import dataclass

from Levenshtein import distance

from recognition.reader.ctc import Search
from recognition.reader.reading import CROSSED_OUT, Reading
from recognition.reader.rules import Rules, comparable
from recognition.reader.runtime import Reader
from recognition.reader.transcript import BEAM
from recognition.reader.verdict import Verdict, judge, judge_text, read_text
from recognition.training.corpus import Sample

_SAMPLES_A_TURN = 512  # The reader holds every strip of a call at once.


@dataclass(frozen=True, eq=False)
class Result:
    sample: Sample
    reading: Reading
    rules: Rules
    text: str  # What was read.
    confidence: float
    verdict: Verdict  # Against the sample's key.
    deserved: Verdict  # The verdict on its label.
    label_words: list[str]  # The label and the text read, in what the rules count.
    read_words: list[str]

    @property
    def label_letters(self) -> str:
        return "".join(self.label_words)

    @property
    def read_letters(self) -> str:
        return "".join(self.read_words)

    @property
    def edits(self) -> int:
        """Gaps don't count here, as no two hands keep them alike. They count in `word_edits`."""
        return distance(self.label_letters, self.read_letters)

    @property
    def word_edits(self) -> int:
        return distance(self.label_words, self.read_words)

    @property
    def read_as_right(self) -> bool:
        """Whether a misspelling was read as the word that was meant."""
        if self.deserved != Verdict.WRONG:
            return False
        return judge_text(self.text, _keys(self.sample), self.rules).verdict == Verdict.RIGHT

    @property
    def belies_label(self) -> bool:
        """Whether the ink would be marked wrong, with no review, against its own label."""
        return judge(self.reading, [_left_standing(self.sample.text)], self.rules).verdict == Verdict.WRONG

    def verdict_at(self, caution: float) -> Verdict:
        return judge(self.reading, _keys(self.sample), self.rules, caution).verdict


def assess(reader: Reader, samples: Sequence[Sample], rules: Rules = Rules(), search: Search = BEAM) -> list[Result]:  # noqa: B008
    """`search` decides only the text. The verdict is always the one that a teacher would be given."""
    results = []
    for start in range(0, len(samples), _SAMPLES_A_TURN):
        turn = samples[start : start + _SAMPLES_A_TURN]
        for sample, reading in zip(turn, reader.read([sample.image for sample in turn]), strict=True):
            label, keys = _left_standing(sample.text), _keys(sample)
            text, confidence = read_text(reading, rules, search)
            verdicts = judge(reading, keys, rules).verdict, judge_text(label, keys, rules).verdict
            words = comparable(label, rules).split(), comparable(text, rules).split()
            results.append(Result(sample, reading, rules, text, confidence, *verdicts, *words))
    return results


def _keys(sample: Sample) -> list[str]:
    return [_left_standing(sample.key)]


def _left_standing(text: str) -> str:
    return text.replace(CROSSED_OUT, "")
