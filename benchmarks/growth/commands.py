"""The `penmark` command. Each run is a new process, so every time here includes its start-up."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.bench_spelling import pairs_in
from benchmarks.common import SHARED
from benchmarks.growth.desk import DATA, KEPT, TERM, made_once, marked_class, sentences, vocabulary
from benchmarks.growth.trials import COMMAND, Trial, case, expect
from benchmarks.handwriting import load_words, save_images
from benchmarks.live import ask, finished
from gradebook.models import Answer, Page
from recognition.training.books import written_page
from recognition.training.corpus import write_corpus
from recognition.training.pen import Hand
from recognition.training.photos import photograph

HANDS = 3


def _timed(trial: Trial, *arguments: object, piped: str = "", within: Path = KEPT) -> list[dict]:
    command = [sys.executable, "-m", "penmark", *map(str, arguments), "--json"]
    with trial.timed():
        printed = subprocess.check_output(command, input=piped, text=True, cwd=within)
    return list(map(json.loads, printed.splitlines()))


def _mostly_right(verdicts: Sequence[str], count: int) -> None:
    expect((len(verdicts), verdicts.count("right") > count / 2), (count, True))


def _save_words(folder: Path) -> None:
    words = load_words("iam-more")
    save_images(words, str(folder))
    (folder / "keys").write_text("\n".join(word.text for word in words))


@case(200, "words, with keys", COMMAND)
def read(trial: Trial) -> None:
    folder = made_once("words", _save_words)
    (KEPT / "keys").write_text("\n".join((folder / "keys").read_text().splitlines()[: trial.size]))
    files = [f"{at}.png" for at in range(trial.size)]
    _mostly_right(
        [row["verdict"] for row in _timed(trial, "read", *files, "--keys", KEPT / "keys", within=folder)], trial.size
    )


@case(3, "words in each of 100 lines", COMMAND)
def read_sentences(trial: Trial) -> None:
    lines, rng = sentences(10, trial.size), np.random.default_rng(0)
    for at, line in enumerate(lines):
        cv2.imwrite(str(KEPT / f"{at}.png"), Hand(at).write(line, rng))
    (KEPT / "keys").write_text("\n".join(lines * 10))
    rows = _timed(trial, "read", *[f"{at}.png" for at in range(10)] * 10, "--keys", "keys")
    expect((len(rows), sum(len(row["text"]) for row in rows) > 5 * sum(map(len, lines))), (100, True))


def _photograph_lists(folder: Path) -> None:
    rng = np.random.default_rng(0)
    for hand in range(HANDS):
        (folder / f"{hand}.jpg").write_bytes(photograph(written_page(vocabulary()[:20], Hand(hand), rng), rng))


@case(2, "photos of lists", COMMAND)
def grade(trial: Trial) -> None:
    (KEPT / "key.txt").write_text("\n".join(vocabulary()[:20]))
    photos = islice(cycle(made_once("lists", _photograph_lists).iterdir()), trial.size)
    rows = _timed(trial, "grade", *photos, "--key", "key.txt")
    _mostly_right([answer["verdict"] for row in rows for answer in row["answers"]], 20 * trial.size)


@case(1000, "misspellings", COMMAND)
def explain(trial: Trial) -> None:
    pairs = list(pairs_in(SHARED / "misspellings" / "birkbeck.tsv"))[::3][: trial.size]
    rows = _timed(trial, "explain", piped="\n".join(map("\t".join, pairs)))
    expect((len(rows), sum(bool(row["edits"]) for row in rows) > 0.9 * trial.size), (trial.size, True))


@case(3, "words in each of 500 sentences", COMMAND)
def explain_sentences(trial: Trial) -> None:
    pairs = [f"{key}\t{key.replace('e', 'i').replace('ll', 'l')}x" for key in sentences(500, trial.size)]
    expect(sum(bool(row["edits"]) for row in _timed(trial, "explain", piped="\n".join(pairs))), len(pairs))


def _save_corpus(folder: Path, count: int) -> None:
    write_corpus(load_words("iam-more")[:count], folder)


@case(100, "words", COMMAND)
def evaluate(trial: Trial) -> None:
    [report] = _timed(trial, "evaluate", made_once("corpus", _save_corpus, trial.size))
    expect(report["corpora"][0]["figures"]["count"], trial.size)


def _back_up() -> str:
    (KEPT / "backup.tar").unlink(missing_ok=True)
    return finished("backup", str(KEPT / "backup.tar"), data=DATA)


@case(1, "class with a term's marks", COMMAND)
def backup(trial: Trial) -> None:
    marked_class(weeks=TERM, classes=trial.size)
    with trial.timed():
        said = _back_up()
    expect(f" and {Page.objects.exclude(picture='').count():,} files" in said, True)


@case(1, "class with a term's marks", COMMAND)
def restore(trial: Trial) -> None:
    marked_class(weeks=TERM, classes=trial.size)
    _back_up()
    shutil.rmtree(restored := KEPT / "restored", ignore_errors=True)
    with trial.timed():
        finished("restore", str(KEPT / "backup.tar"), data=restored)
    expect(ask("select count(*) from gradebook_answer", restored, {}), [(Answer.objects.count(),)])
