"""The three sequence encoders, each trained from nothing for the same time, and a student of the shipped model."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import SHARED, print_table
from benchmarks.handwriting import load_words
from recognition.evaluation.figures import summarise
from recognition.evaluation.results import assess
from recognition.reader.modelfile import SHIPPED, Encoder, Size
from recognition.reader.runtime import load_reader
from recognition.training.corpus import load_corpus
from recognition.training.loop import Progress, train
from recognition.training.recipe import Recipe
from recognition.training.texts import load_words as load_word_list

BUDGET = Recipe(seconds=60, size=Size.SMALL, rate=3e-3, columns=2048, dropout=0, penned=0.7, weather=0.3, curriculum=20)


def run() -> dict[str, dict[str, float]]:
    samples = load_corpus(SHARED / "handwriting/dhsd.parquet", "train")
    words = load_word_list(SHARED / "handwriting/words.parquet")
    recipes = {encoder.value: replace(BUDGET, encoder=encoder) for encoder in Encoder}
    recipes["transformer, distilled"] = replace(BUDGET, teacher=SHIPPED)
    unseen = {name: load_words(name) for name in ("dhsd", "iam-dev")}
    figures = {}
    for name, recipe in recipes.items():
        reports: list[Progress] = []
        with TemporaryDirectory() as folder:
            reader = load_reader(weights=train(samples, words, recipe, Path(folder), reports.append))
        errors = {corpus: round(summarise(assess(reader, crops)).cer, 4) for corpus, crops in unseen.items()}
        figures[name] = {"steps": reports[-1].step, **errors}
    print_table(
        [f"{BUDGET.seconds:.0f} s each", "steps", *(f"CER on {corpus}" for corpus in unseen)],
        [[name, each["steps"], *(f"{each[corpus]:.1%}" for corpus in unseen)] for name, each in figures.items()],
    )
    return figures
