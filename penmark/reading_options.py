"""The options that `penmark read` and `penmark evaluate` share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recognition.reader.modelfile import SHIPPED, UnusableModel, model_info
from recognition.reader.rules import LANGUAGES, Kind, Punctuation, Rules

if TYPE_CHECKING:
    from recognition.reader.ctc import Search
    from recognition.reader.runtime import Reader

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _usable(context: click.Context, option: click.Parameter, weights: Path) -> Path:
    try:
        model_info(weights)
    except UnusableModel as error:
        raise click.BadParameter(str(error)) from error
    return weights


def options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--ngram", type=_FILE, help="Lean towards the spellings in this text file. Not with keys."),
        click.option("--decoder", type=click.Choice(["beam", "greedy"]), default="beam", show_default=True),
        click.option("--punctuation", is_flag=True, help="Punctuation counts."),
        click.option("--case", is_flag=True, help="Capital letters count."),
        click.option("--language", type=click.Choice(list(LANGUAGES)), default="en", show_default=True),
        click.option("--model", "weights", type=_FILE, default=SHIPPED, callback=_usable, help="Other weights."),
    ):
        command = option(command)
    return command


def rules(language: str, case: bool, punctuation: bool, kind: Kind = Kind.SPELLING) -> Rules:
    return Rules(kind, language, case, punctuation=Punctuation.COUNTS if punctuation else Punctuation.IGNORED)


def reader(weights: Path, threads: int | None = None) -> Reader:
    from recognition.reader.runtime import load_reader

    try:
        return load_reader(threads, weights)
    except UnusableModel as error:
        raise click.ClickException(str(error)) from error


def search(decoder: str, ngram: Path | None, with_keys: bool) -> Search:
    from recognition.reader.ctc import greedy
    from recognition.reader.transcript import BEAM

    if ngram is None:
        return greedy if decoder == "greedy" else BEAM
    if with_keys:
        raise click.UsageError("--ngram can't be used with keys: it would put misspellings right.")
    if decoder == "greedy":
        raise click.UsageError("--ngram needs the beam decoder.")
    return _ngram_search(ngram)


def _ngram_search(path: Path) -> Search:
    from recognition.plaintext import NotText, decode
    from recognition.reader.ngram import MAX_BYTES, Ngram

    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise click.BadParameter(f"{path} is larger than {MAX_BYTES // 10**6} MB.", param_hint="--ngram")
    try:
        text = decode(data)
    except NotText as error:
        raise click.BadParameter(str(error), param_hint="--ngram") from error
    if not text.strip():
        raise click.BadParameter(f"{path} has no text in it.", param_hint="--ngram")
    return Ngram(text).search
