"""Penmark, PP-OCRv6 and TrOCR on the same crops. PENMARK_BENCH_MODEL names other weights than the shipped ones."""

import os
import random
from collections.abc import Sequence
from pathlib import Path

from Levenshtein import distance

from benchmarks.bench_marking import mark, markable_words
from benchmarks.common import print_table
from benchmarks.handwriting import letters, load_words
from benchmarks.peers import ppocr_texts, trocr_texts
from benchmarks.reading_sets import spliced_misspellings, synthetic_answers
from recognition.reader.modelfile import SHIPPED
from recognition.reader.rules import Kind, Rules
from recognition.reader.runtime import Reader, load_reader
from recognition.reader.verdict import read_text
from recognition.training.corpus import Sample

SAMPLED = 60
SPLICED = "spliced misspellings"

Answers = Sequence[tuple[Sample, Rules]]
Scores = dict[str, float]
Comparison = dict[str, Scores]  # By reader.


def scores(samples: Sequence[Sample], texts: Sequence[str]) -> Scores:
    """Ignoring case, spaces and punctuation."""
    rows = [(letters(each.text), letters(each.key), letters(text)) for each, text in zip(samples, texts, strict=True)]
    return {
        "crops": len(rows),
        "cer": sum(distance(label, read) for label, _, read in rows) / sum(len(label) for label, _, _ in rows),
        "exact": sum(label == read for label, _, read in rows) / len(rows),
        "read_as_right": sum(label != key == read for label, key, read in rows),
    }


def compare(reader: Reader, answers: Answers, with_trocr: bool) -> Comparison:
    samples = [sample for sample, _ in answers]
    crops = [sample.image for sample in samples]
    readings = zip(reader.read(crops), answers, strict=True)
    texts = {"Penmark": [read_text(reading, rules)[0] for reading, (_, rules) in readings]}
    texts["PP-OCRv6"] = ppocr_texts(crops, [rules.language for _, rules in answers])
    if with_trocr:
        texts["TrOCR"] = trocr_texts(crops)
    found = {name: scores(samples, read) for name, read in texts.items()}
    return {name: each | {"cer_ratio": each["cer"] / found["PP-OCRv6"]["cer"]} for name, each in found.items()}


def sampled(answers: Answers) -> Answers:
    return random.Random(0).sample(answers, SAMPLED)


def _print(title: str, comparisons: dict[str, Comparison]) -> None:
    print(title)
    readers = list(comparisons[SPLICED])
    rows = [
        [
            name,
            found["Penmark"]["crops"],
            *(f"{each['cer']:.1%}, {each['exact']:.1%}" for each in found.values()),
            f"{found['Penmark']['cer_ratio']:.2f}",
        ]
        for name, found in comparisons.items()
    ]
    corrected = (
        f"{each['read_as_right']} ({each['read_as_right'] / each['crops']:.1%})"
        for each in comparisons[SPLICED].values()
    )
    rows.append(["  read as the right word", "", *corrected, ""])
    print_table(["CER, read exactly", "crops", *readers, "CER over PP-OCRv6's"], rows)


def run() -> dict[str, object]:
    weights = Path(os.environ.get("PENMARK_BENCH_MODEL", SHIPPED))
    reader, spliced = load_reader(weights=weights), spliced_misspellings()
    sets: dict[str, Answers] = {
        "iam-dev": [(word, Rules()) for word in load_words("iam-dev")],
        "iam-more": [(word, Rules()) for word in load_words("iam-more")],
        "French lines": [(line, Rules(Kind.SENTENCE, "fr")) for line in load_words("copiste")],
        "synthetic pinyin, accents, numbers": synthetic_answers(),
        SPLICED: [(word, Rules()) for word in spliced],
    }
    whole = {name: compare(reader, answers, with_trocr=False) for name, answers in sets.items()}
    _print(f"Model {reader.model_id}. The real ink is adults'. The synthetic pen also writes its training data.", whole)
    some = {name: compare(reader, sampled(answers), with_trocr=True) for name, answers in sets.items()}
    _print(f"A seeded {SAMPLED} crops of each set, as TrOCR is slow. It was trained on IAM, and in English.", some)

    to_mark = {"iam-dev": markable_words("iam-dev"), "iam-more": markable_words("iam-more"), SPLICED: spliced}
    marks = {name: mark(words, weights) for name, words in to_mark.items()}
    marking = {name: {"wrong_marks": each.wrong_marks, "review": each.review} for name, each in marks.items()}
    print_table(
        ["marking", "words", "wrong marks", "review"],
        [[name, len(to_mark[name]), *(f"{share:.1%}" for share in each.values())] for name, each in marking.items()],
    )
    return {
        "model": reader.model_id,
        "whole": {name: _rounded(found) for name, found in whole.items()},
        "sampled": {name: _rounded(found) for name, found in some.items()},
        "marking": _rounded(marking),
    }


def _rounded(found: dict[str, Scores]) -> dict[str, Scores]:
    return {name: {measure: round(figure, 4) for measure, figure in each.items()} for name, each in found.items()}
