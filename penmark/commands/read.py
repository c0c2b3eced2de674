"""`penmark read`: reads cropped words or lines, with no database."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import click

from recognition.reader.rules import LANGUAGES, Punctuation, Rules, tidy, unreadable

if TYPE_CHECKING:
    from recognition.reader.reading import Reading
    from recognition.reader.runtime import Reader
    from recognition.reader.strips import Gray

_IMAGES_A_TURN = 32
_TURNS_WORTH_A_PROCESS = 2
_MOST_PROCESSES = 8  # Each holds a copy of the model.


class Problem(NamedTuple):
    cause: str


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@click.option("--language", type=click.Choice(list(LANGUAGES)), default="en", show_default=True)
@click.option("--keys", type=click.File("rb"), help="Mark against this file: one answer a line, in the images' order.")
@click.option("--case", is_flag=True, help="Capital letters count.")
@click.option("--punctuation", is_flag=True, help="Punctuation counts.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON an image.")
def command(
    images: Sequence[str], language: str, keys: IO[bytes] | None, case: bool, punctuation: bool, as_json: bool
) -> None:
    """Read pictures of handwritten words or lines, letter for letter."""
    from recognition.reader.verdict import judge, read_text

    rules = Rules(language=language, case=case, punctuation=Punctuation.COUNTS if punctuation else Punctuation.IGNORED)
    answers = _answers(keys, len(images), rules) if keys else None
    failed = False
    for index, (image, reading) in enumerate(zip(images, _readings(images), strict=True)):
        name = click.format_filename(image)
        if isinstance(reading, Problem):
            click.echo(f"{name}: {reading.cause}", err=True)
            failed = True
            continue
        if answers:
            judgement = judge(reading, [answers[index]], rules)
            text, confidence, verdict = judgement.text, judgement.confidence, {"verdict": judgement.verdict}
        else:
            (text, confidence), verdict = read_text(reading, rules), {}
        row = {"file": name, "text": text, "confidence": round(confidence, 3), **verdict}
        click.echo(json.dumps(row) if as_json else "\t".join(map(str, row.values())))
    if failed:
        sys.exit(1)


def _answers(file: IO[bytes], count: int, rules: Rules) -> list[str]:
    from recognition.plaintext import NotText, decode

    try:
        lines = decode(file.read()).splitlines()
    except NotText as error:
        raise click.BadParameter(str(error), param_hint="--keys") from error
    for number, line in enumerate(lines, 1):
        if chars := unreadable(line, rules):
            raise click.BadParameter(f"Line {number} has {' '.join(chars)}, which can't be read.", param_hint="--keys")
    answers = [answer for line in lines if (answer := tidy(line))]
    if len(answers) != count:
        message = f"It needs one answer for each image (answers: {len(answers)}, images: {count})."
        raise click.BadParameter(message, param_hint="--keys")
    return answers


def _readings(images: Sequence[str]) -> Iterator[Reading | Problem]:
    """In the images' order. Crops are so quick to read that threads would queue for the GIL, so cores get processes."""
    from concurrent.futures import ProcessPoolExecutor

    from recognition.reader.runtime import usable_cores

    turns = [images[start : start + _IMAGES_A_TURN] for start in range(0, len(images), _IMAGES_A_TURN)]
    if (processes := min(usable_cores(), len(turns) // _TURNS_WORTH_A_PROCESS, _MOST_PROCESSES)) < 2:
        yield from chain.from_iterable(map(_read, turns))
        return
    with ProcessPoolExecutor(processes) as pool:
        yield from chain.from_iterable(pool.map(_read, turns))


@cache
def _reader() -> Reader:
    from recognition.reader.runtime import load_reader

    return load_reader(threads=1)


def _read(paths: Sequence[str]) -> list[Reading | Problem]:
    crops = [_open(path) for path in paths]
    readings = iter(_reader().read([crop for crop in crops if not isinstance(crop, Problem)]))
    return [crop if isinstance(crop, Problem) else next(readings) for crop in crops]


def _open(path: str) -> Gray | Problem:
    import cv2
    import numpy as np

    from recognition.pages.files import UnreadableFile, open_page

    try:
        with Path(path).open("rb") as file:
            return np.asarray(cv2.cvtColor(open_page(file), cv2.COLOR_RGB2GRAY), np.uint8)
    except OSError as error:
        return Problem(f"{error.strerror}.")
    except UnreadableFile as error:
        return Problem(str(error))
