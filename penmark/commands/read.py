"""`penmark read`: reads cropped words or lines, with no database."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, count
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import click

from penmark import reading_options
from recognition.reader.modelfile import model_info
from recognition.reader.rules import Rules, tidy, unreadable

if TYPE_CHECKING:
    from recognition.reader.reading import Reading
    from recognition.reader.runtime import Reader
    from recognition.reader.strips import Gray

_TYPEFACE = Path(__file__).parents[2] / "worksheets/paper/typefaces/DejaVuSans.ttf"
_IMAGES_A_TURN = 32
_TURNS_WORTH_A_PROCESS = 2
_MOST_PROCESSES = 8  # Each holds a copy of the model.


class Problem(NamedTuple):
    cause: str


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@click.option("--keys", type=click.File("rb"), help="Mark against this file: one answer a line, in the images' order.")
@reading_options.options
@click.option(
    "--picture",
    "pictures",
    type=click.Path(file_okay=False, path_type=Path),
    help="Draw where each letter was read, and where the attention went, into this folder.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON an image.")
def command(
    images: Sequence[str],
    keys: IO[bytes] | None,
    weights: Path,
    language: str,
    case: bool,
    punctuation: bool,
    decoder: str,
    ngram: Path | None,
    pictures: Path | None,
    as_json: bool,
) -> None:
    """Read pictures of handwritten words or lines, letter for letter."""
    from recognition.reader.verdict import judge, read_text

    rules = reading_options.rules(language, case, punctuation)
    search = reading_options.search(decoder, ngram, with_keys=keys is not None)
    answers = _answers(keys, len(images), rules, weights) if keys else None
    if pictures:
        _draw(images, weights, pictures)
    failed = False
    for index, (image, reading) in enumerate(zip(images, _readings(images, weights), strict=True)):
        name = click.format_filename(image)
        if isinstance(reading, Problem):
            click.echo(f"{name}: {reading.cause}", err=True)
            failed = True
            continue
        text, confidence = read_text(reading, rules, search)
        verdict = {"verdict": judge(reading, [answers[index]], rules).verdict} if answers else {}
        row = {"file": name, "text": text, "confidence": round(confidence, 3), **verdict}
        click.echo(json.dumps(row) if as_json else "\t".join(map(str, row.values())))
    if failed:
        sys.exit(1)


def _answers(file: IO[bytes], images: int, rules: Rules, weights: Path) -> list[str]:
    from recognition.plaintext import NotText, decode

    try:
        lines = decode(file.read()).splitlines()
    except NotText as error:
        raise click.BadParameter(str(error), param_hint="--keys") from error
    alphabet = model_info(weights).alphabet
    for number, line in enumerate(lines, 1):
        if chars := unreadable(line, rules, alphabet):
            raise click.BadParameter(f"Line {number} has {' '.join(chars)}, which can't be read.", param_hint="--keys")
    answers = [answer for line in lines if (answer := tidy(line))]
    if len(answers) != images:
        message = f"It needs one answer for each image (answers: {len(answers)}, images: {images})."
        raise click.BadParameter(message, param_hint="--keys")
    return answers


def _draw(images: Sequence[str], weights: Path, folder: Path) -> None:
    """Never writes over a file, since the folder may be the one that holds the crops."""
    from recognition.evaluation.picture import draw_reading
    from recognition.reader.network import load_network

    network = load_network(weights)
    for image in images:
        if isinstance(crop := _open(image), Problem):
            continue  # Reading it reports the cause.
        paths = (folder / f"{Path(image).stem}-read{f'-{copy}' if copy > 1 else ''}.png" for copy in count(1))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            draw_reading(network, crop, _TYPEFACE).save(next(path for path in paths if not path.exists()))
        except OSError as error:
            raise click.BadParameter(f"{folder}: {error.strerror}.", param_hint="--picture") from error


def _readings(images: Sequence[str], weights: Path) -> Iterator[Reading | Problem]:
    """In the images' order. Crops are so quick to read that threads would queue for the GIL, so cores get processes."""
    from concurrent.futures import ProcessPoolExecutor

    from recognition.reader.runtime import usable_cores

    read = partial(_read, weights)
    turns = [images[start : start + _IMAGES_A_TURN] for start in range(0, len(images), _IMAGES_A_TURN)]
    if (processes := min(usable_cores(), len(turns) // _TURNS_WORTH_A_PROCESS, _MOST_PROCESSES)) < 2:
        yield from chain.from_iterable(map(read, turns))
        return
    with ProcessPoolExecutor(processes) as pool:
        yield from chain.from_iterable(pool.map(read, turns))


@cache
def _reader(weights: Path) -> Reader:
    return reading_options.reader(weights, threads=1)


def _read(weights: Path, paths: Sequence[str]) -> list[Reading | Problem]:
    crops = [_open(path) for path in paths]
    readings = iter(_reader(weights).read([crop for crop in crops if not isinstance(crop, Problem)]))
    return [crop if isinstance(crop, Problem) else next(readings) for crop in crops]


def _open(path: str) -> Gray | Problem:
    from recognition.pages.files import UnreadableFile
    from recognition.pages.gray import open_gray

    try:
        with Path(path).open("rb") as file:
            return open_gray(file)
    except OSError as error:
        return Problem(f"{error.strerror}.")
    except UnreadableFile as error:
        return Problem(str(error))
