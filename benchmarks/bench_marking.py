"""How often a real word is marked wrongly, and how often it is left for the teacher."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import print_table
from benchmarks.handwriting import Word, letters, load_words, save_images
from recognition.evaluation.figures import Marking, marking
from recognition.reader.modelfile import SHIPPED
from recognition.reader.rules import Rules
from recognition.reader.runtime import load_reader
from recognition.reader.verdict import Verdict, judge


def markable_words(name: str) -> list[Word]:
    return [word for word in load_words(name) if len(letters(word.text)) >= 3]


def mark(words: Sequence[Word], weights: Path = SHIPPED) -> Marking:
    """Through `penmark read --keys`."""
    with TemporaryDirectory() as folder:
        Path(folder, "keys.txt").write_text("\n".join(word.intended for word in words), "utf-8")
        options = ["--json", "--keys", "keys.txt", "--model", str(weights.resolve())]
        command = [sys.executable, "-m", "penmark", "read", *options, *save_images(words, folder)]
        lines = subprocess.check_output(command, cwd=folder).splitlines()
    return marking([_is_right(word) for word in words], [json.loads(line)["verdict"] for line in lines])


def sure_letters(words: Sequence[Word]) -> tuple[float, float]:
    """Of the answers marked wrong, the share whose letters are called sure; and of those, the share read exactly."""
    readings = load_reader().read([word.image for word in words])
    judged = [(word, judge(reading, [word.intended], Rules())) for word, reading in zip(words, readings, strict=True)]
    wrong = [(word, judgement) for word, judgement in judged if judgement.verdict == Verdict.WRONG]
    exact = [letters(judgement.text) == letters(word.text) for word, judgement in wrong if judgement.sure]
    return len(exact) / len(wrong), sum(exact) / len(exact)


def _is_right(word: Word) -> bool:
    return letters(word.text) == letters(word.intended)


def run() -> dict[str, dict[str, float]]:
    figures: dict[str, dict[str, float]] = {}
    rows = []
    for name in ("iam-dev", "iam-more"):
        words = markable_words(name)
        marks, (sure, sure_exact) = mark(words), sure_letters(words)
        shares = {"wrong_marks": marks.wrong_marks, **marks._asdict(), "sure": sure, "sure_exact": sure_exact}
        figures[name] = {"words": len(words)} | {measure: round(share, 4) for measure, share in shares.items()}
        rows.append([name, len(words), *(f"{share:.1%}" for share in shares.values())])
    print_table(["set", "words", *(measure.replace("_", " ") for measure in shares)], rows)
    return figures
