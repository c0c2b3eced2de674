"""`penmark explain`: what went wrong in a spelling, and what to teach."""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from gradebook.spelling.patterns import LANGUAGES, VARIETIES, catalogue

if TYPE_CHECKING:
    from gradebook.spelling.diagnosis import Diagnosis
    from gradebook.spelling.edits import Edit

_MAX_INPUT_MB = 50


@click.command("explain")
@click.argument("key", required=False)
@click.argument("written", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each pair.")
@click.option("--language", type=click.Choice(LANGUAGES), default="en", show_default=True)
@click.option("--variety", type=click.Choice(VARIETIES), default="british", show_default=True, help="Of English.")
def command(key: str | None, written: str | None, as_json: bool, language: str, variety: str) -> None:
    """Explain a misspelling: its edits and its teaching patterns.

    With no KEY and WRITTEN, reads one pair a line from standard input, with a tab between the two.
    """
    from gradebook.spelling.diagnosis import diagnose
    from gradebook.spelling.edits import TooLongError
    from recognition.reader.rules import tidy

    if (key is not None and written is None) or (key is None and sys.stdin.isatty()):
        raise click.UsageError("Give both KEY and WRITTEN, or pipe in pairs with a tab between the two.")
    problems = 0
    for place, cells in _piped_lines() if key is None or written is None else [("", [key, written])]:
        pair = [tidy(cell) for cell in cells]
        problem = None
        if len(pair) < 2 or any(pair[2:]):
            problem = "Expected the key, one tab, and what was written."
        elif not pair[0]:
            problem = "The key is empty."
        else:
            try:
                diagnosis = diagnose(pair[0], pair[1], language, variety)
            except TooLongError as error:
                problem = str(error)
            else:
                print(_as_json(*pair[:2], diagnosis) if as_json else _as_text(pair[0], pair[1], diagnosis, language))
        if problem:
            problems += 1
            click.echo(place + problem, err=True)
    if problems:
        sys.exit(1)


def _piped_lines() -> Iterator[tuple[str, list[str]]]:
    from recognition.plaintext import decode

    data = sys.stdin.buffer.read(_MAX_INPUT_MB * 2**20 + 1)
    if len(data) > _MAX_INPUT_MB * 2**20:
        raise click.ClickException(f"The input is over {_MAX_INPUT_MB} MB. Split it into smaller files.")
    for number, line in enumerate(decode(data).splitlines(), start=1):
        if line.strip():
            yield f"Line {number}: ", line.split("\t")


def _as_json(key: str, written: str, diagnosis: "Diagnosis") -> str:
    edits = [vars(edit) for edit in diagnosis.edits]
    return json.dumps(
        {"key": key, "written": written, "edits": edits, "patterns": diagnosis.patterns}, ensure_ascii=False
    )


def _as_text(key: str, written: str, diagnosis: "Diagnosis", language: str) -> str:
    from gradebook.spelling.edits import aligned

    if not diagnosis.edits:
        return f"{key}: spelt right.\n"
    if diagnosis.different_word:
        lines = [f"key      {key}", f"written  {written}"]
    else:
        columns = aligned(key, written)
        lines = [
            "key      " + " ".join(expected or "·" for expected, _ in columns),
            "written  " + " ".join(given or "·" for _, given in columns),
            "         " + " ".join(" " if expected == given else "^" for expected, given in columns).rstrip(),
            *map(_in_words, diagnosis.edits),
        ]
    patterns = (catalogue(language)[id] for id in diagnosis.patterns)
    return "\n".join([*lines, *(f"{pattern.name}: {pattern.tip}" for pattern in patterns), ""])


def _in_words(edit: "Edit") -> str:
    if not edit.expected:
        return f'Extra "{edit.written}" ' + (f"after letter {edit.position}" if edit.position else "at the start")
    change = f'is written as "{edit.written}"' if edit.written else "is missing"
    return f'Letter {edit.position + 1}, "{edit.expected}", {change}'
