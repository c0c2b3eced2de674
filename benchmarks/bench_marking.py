"""How often a real word is marked wrongly, and how often it is left for the teacher."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.common import print_table
from benchmarks.handwriting import Word, letters, load_words, save_images
from recognition.reader.rules import Rules
from recognition.reader.runtime import load_reader
from recognition.reader.verdict import Verdict, judge


class Marking(NamedTuple):
    """Shares of all the answers."""

    misspelt_marked_right: float
    right_marked_wrong: float
    review: float

    @property
    def wrong_marks(self) -> float:
        return self.misspelt_marked_right + self.right_marked_wrong


def markable_words(name: str) -> list[Word]:
    return [word for word in load_words(name) if len(letters(word.text)) >= 3]


def mark(words: Sequence[Word]) -> Marking:
    """Through `penmark read --keys`. A right word called blank is marked wrongly too."""
    with TemporaryDirectory() as folder:
        Path(folder, "keys.txt").write_text("\n".join(word.intended for word in words), "utf-8")
        command = [sys.executable, "-m", "penmark", "read", "--json", "--keys", "keys.txt", *save_images(words, folder)]
        lines = subprocess.check_output(command, cwd=folder).splitlines()
    verdicts = [json.loads(line)["verdict"] for line in lines]
    marks = [(_is_right(word), verdict) for word, verdict in zip(words, verdicts, strict=True)]
    return Marking(
        marks.count((False, Verdict.RIGHT)) / len(words),
        (marks.count((True, Verdict.WRONG)) + marks.count((True, Verdict.BLANK))) / len(words),
        verdicts.count(Verdict.REVIEW) / len(words),
    )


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
        marking, (sure, sure_exact) = mark(words), sure_letters(words)
        shares = {"wrong_marks": marking.wrong_marks, **marking._asdict(), "sure": sure, "sure_exact": sure_exact}
        figures[name] = {"words": len(words)} | {measure: round(share, 4) for measure, share in shares.items()}
        rows.append([name, len(words), *(f"{share:.1%}" for share in shares.values())])
    print_table(["set", "words", *(measure.replace("_", " ") for measure in shares)], rows)
    return figures
