"""The crops of `bench reading` that are made rather than found: synthetic answers and spliced misspellings."""

from contextlib import suppress

import numpy as np
from Levenshtein import distance
from pyarrow import parquet

from benchmarks.bench_spelling import pairs_in
from benchmarks.common import SHARED
from benchmarks.handwriting import letters, load_words
from recognition.reader.modelfile import SHIPPED
from recognition.reader.rules import Kind, Rules
from recognition.training.corpus import Sample
from recognition.training.pen import Hand

_EACH = 200
_SPLICED = 1200
_SEED = 6


def synthetic_answers() -> list[tuple[Sample, Rules]]:
    """As many pinyin words as words with accents and as numbers, each in a synthetic hand of its own."""
    rng = np.random.default_rng(_SEED)
    rows = parquet.read_table(SHARED / "handwriting" / "words.parquet").to_pylist()
    syllables = [row["word"] for row in rows if row["language"] == "pinyin"]
    accented = [row for row in rows if row["language"] in {"fr", "es", "de"} and not row["word"].isascii()]

    def pinyin() -> tuple[str, Rules]:
        return "".join(rng.choice(syllables, rng.integers(1, 3))), Rules(language="pinyin")

    def word() -> tuple[str, Rules]:
        row = accented[rng.integers(len(accented))]
        return row["word"], Rules(language=row["language"])

    def number() -> tuple[str, Rules]:
        form = str(rng.choice(["{}", "{}", "-{}", "{}.{}", "{}/{}"]))
        return form.format(*rng.integers(1, [1000, 100])), Rules(Kind.NUMBER)

    answers: list[tuple[Sample, Rules]] = []
    while (hand := len(answers)) < 3 * _EACH:
        text, rules = (pinyin, word, number)[hand % 3]()
        with suppress(ValueError):  # A letter that the pen has no form for.
            answers.append((Sample(Hand(hand).write(text, rng), text, f"hand {hand}"), rules))
    return answers


def spliced_misspellings() -> list[Sample]:
    """Schoolchildren's misspellings in the letters of Copiste's dev writers.

    Only those within two edits of their word, which are the ones that a reader could be tempted to put right. The
    shipped model always cuts the letters, so that other weights are compared on the same crops.
    """
    from recognition.training.splicing import Splicer

    rng = np.random.default_rng(_SEED)
    splicer = Splicer(load_words("copiste"), SHIPPED)
    pairs = [
        (intended, written)
        for intended, written in pairs_in(SHARED / "misspellings" / "holbrook.tsv")
        if written.isalpha() and 1 <= distance(letters(intended), letters(written)) <= 2
    ]
    samples: list[Sample] = []
    for index in rng.permutation(len(pairs)):
        intended, written = pairs[index]
        writer = splicer.writers[len(samples) % len(splicer.writers)]
        if (image := splicer.write(written, writer, rng)) is not None:
            samples.append(Sample(image, written, writer, intended))
        if len(samples) == _SPLICED:
            break
    return samples
