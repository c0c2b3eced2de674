"""What lies behind the figures: who and what is misread, whether confidence can be believed, and what caution buys."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean

from Levenshtein import editops

from recognition.evaluation.figures import Figures, marking, share, summarise
from recognition.evaluation.results import Result
from recognition.reader.verdict import Verdict

_CAUTIONS = (0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0)
_LISTED = 20
_LENGTHS = {"up to 2": 0, "3 to 4": 3, "5 to 7": 5, "8 to 11": 8, "12 to 29": 12, "30 or more": 30}
_CONFIDENCES = (0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.99, 1.0)


@dataclass(frozen=True)
class Confusion:
    written: str  # Empty for a character that was added.
    read: str  # Empty for one that was missed.
    count: int


@dataclass(frozen=True)
class Band:
    """The readings within a range of confidence."""

    low: float
    high: float
    count: int
    confidence: float
    right: float


@dataclass(frozen=True)
class TradeOff:
    caution: float  # 1 is how Penmark marks.
    review: float
    wrong_marks: float


@dataclass(frozen=True)
class Findings:
    corpus: str
    split: str
    figures: Figures
    by_writer: dict[str, Figures]  # The worst read first.
    by_length: dict[str, Figures]
    confusions: list[Confusion]
    calibration: list[Band]
    calibration_error: float  # The mean gap between confidence and the share right.
    trade_offs: list[TradeOff]
    worst: list[Result]
    doubtful_labels: list[Result]

    def to_json(self) -> dict[str, object]:
        return {name: _plain(value) for name, value in vars(self).items()}


def _plain(value: object) -> object:
    match value:
        case Result(sample=sample):
            read = {"read": value.text, "edits": value.edits, "confidence": value.confidence}
            return {"name": sample.name, "writer": sample.writer, "label": sample.text, **read}
        case Figures() | Confusion() | Band() | TradeOff():
            return asdict(value)
        case dict():
            return {name: _plain(each) for name, each in value.items()}
        case list():
            return [_plain(each) for each in value]
    return value


def examine(corpus: str, split: str, results: Sequence[Result]) -> Findings:
    writers, lengths = defaultdict(list), defaultdict(list)
    for result in results:
        writers[result.sample.writer].append(result)
        lengths[bisect_right(list(_LENGTHS.values()), len(result.label_letters)) - 1].append(result)
    by_writer = {writer: summarise(theirs) for writer, theirs in writers.items()}
    misread = [result for result in results if result.edits]
    bands = calibration(results)
    return Findings(
        corpus,
        split,
        summarise(results),
        dict(sorted(by_writer.items(), key=lambda item: -item[1].cer)),
        {name: summarise(lengths[index]) for index, name in enumerate(_LENGTHS) if index in lengths},
        confusions(misread),
        bands,
        share(sum(band.count * abs(band.confidence - band.right) for band in bands), len(results)),
        trade_offs(results),
        sorted(misread, key=lambda result: (-share(result.edits, len(result.label_letters)), -result.edits))[:_LISTED],
        sorted((result for result in misread if result.belies_label), key=lambda result: -result.confidence)[:_LISTED],
    )


def confusions(results: Sequence[Result]) -> list[Confusion]:
    counts: Counter[tuple[str, str]] = Counter()
    for result in results:
        label, read = result.label_letters, result.read_letters
        for edit, at, to in editops(label, read):
            counts["" if edit == "insert" else label[at], "" if edit == "delete" else read[to]] += 1
    return [Confusion(*pair, count) for pair, count in counts.most_common(_LISTED)]


def calibration(results: Sequence[Result]) -> list[Band]:
    bands = defaultdict(list)
    for result in results:
        bands[bisect_right(_CONFIDENCES[:-1], result.confidence)].append(result)
    return [
        Band(
            _CONFIDENCES[index - 1],
            _CONFIDENCES[index],
            len(within),
            fmean(result.confidence for result in within),
            fmean(not result.word_edits for result in within),
        )
        for index, within in sorted(bands.items())
    ]


def trade_offs(results: Sequence[Result]) -> list[TradeOff]:
    is_right = [result.deserved == Verdict.RIGHT for result in results]
    marks = {caution: marking(is_right, [result.verdict_at(caution) for result in results]) for caution in _CAUTIONS}
    return [TradeOff(caution, each.review, each.wrong_marks) for caution, each in marks.items()]
