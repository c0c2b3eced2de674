"""`penmark explain`: what went wrong in a spelling, and what to teach."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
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
    lines: Iterable[tuple[str, list[str]]]
    if key is not None and written is not None:
        lines = [("", [key, written])]
    elif key is None and not sys.stdin.isatty():
        lines = _piped_lines()
    else:
        raise click.UsageError("Give both KEY and WRITTEN, or pipe in pairs with a tab between the two.")

    from gradebook.spelling.diagnosis import diagnose
    from gradebook.spelling.edits import TooLongError
    from recognition.reader.rules import tidy

    failed = False
    for place, cells in lines:
        try:
            key, written = _pair(list(map(tidy, cells)))
            diagnosis = diagnose(key, written, language, variety)
        except (TooLongError, click.ClickException) as error:
            click.echo(f"{place}{error}", err=True)
            failed = True
        else:
            click.echo(_as_json(key, written, diagnosis) if as_json else _as_text(key, written, diagnosis, language))
    if failed:
        sys.exit(1)


def _pair(cells: list[str]) -> tuple[str, str]:
    if len(cells) < 2 or any(cells[2:]):
        raise click.ClickException("Expected the key, one tab, and what was written.")
    if not cells[0]:
        raise click.ClickException("The key is empty.")
    return cells[0], cells[1]


def _piped_lines() -> Iterator[tuple[str, list[str]]]:
    from recognition.plaintext import NotText, decode

    data = sys.stdin.buffer.read(_MAX_INPUT_MB * 2**20 + 1)
    if len(data) > _MAX_INPUT_MB * 2**20:
        raise click.ClickException(f"The input is over {_MAX_INPUT_MB} MB. Split it into smaller files.")
    try:
        text = decode(data)
    except NotText as error:
        raise click.ClickException(str(error)) from error
    for number, line in enumerate(text.splitlines(), start=1):
        if line.strip():
            yield f"Line {number}: ", [_unquoted(cell) for cell in line.split("\t")]


def _unquoted(cell: str) -> str:
    """A spreadsheet may wrap a cell in quotes. Not left to `csv`, where one stray quote swallows the lines after it."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*+)"', cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _as_json(key: str, written: str, diagnosis: "Diagnosis") -> str:
    edits = [vars(edit) for edit in diagnosis.edits]
    return json.dumps({"key": key, "written": written, "edits": edits, "patterns": diagnosis.patterns})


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
