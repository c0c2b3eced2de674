"""`penmark evaluate`: measures a model on labelled handwriting, with no database."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from penmark import reading_options
from recognition.reader.rules import Kind

if TYPE_CHECKING:
    from recognition.training.corpus import Sample

Choice = Literal["dev", "train", "all"]


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=click.Path(path_type=Path))
@reading_options.options
@click.option("--kind", type=click.Choice([kind.value for kind in Kind]), default="spelling", show_default=True)
@click.option(
    "--split",
    type=click.Choice(["dev", "train", "all"]),
    help="Which writers.  [default: dev if the corpus has a split column, else all]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write a report, with the crops.")
def command(
    corpora: Sequence[Path],
    weights: Path,
    language: str,
    case: bool,
    punctuation: bool,
    decoder: str,
    ngram: Path | None,
    kind: str,
    split: Choice | None,
    as_json: bool,
    html: Path | None,
) -> None:
    """Measure how well a model reads and marks labelled handwriting.

    A CORPUS is a Parquet file, a folder of images with a CSV, or a folder of ALTO pages.
    """
    from recognition.evaluation.findings import examine
    from recognition.evaluation.report import as_html
    from recognition.evaluation.results import assess
    from recognition.evaluation.tables import as_text

    loaded = [(click.format_filename(path), *_load(path, split)) for path in corpora]
    with_keys = any(sample.intended for *_, samples in loaded for sample in samples)
    search = reading_options.search(decoder, ngram, with_keys)
    reader, rules = reading_options.reader(weights), reading_options.rules(language, case, punctuation, Kind(kind))
    found = [examine(name, side, assess(reader, samples, rules, search)) for name, side, samples in loaded]

    settings = {"model": reader.model_id, "decoder": "beam with n-gram" if ngram else decoder, "kind": kind}
    settings["language"] = language
    settings |= {name: "counts" if on else "ignored" for name, on in (("case", case), ("punctuation", punctuation))}
    about = "; ".join(f"{name}: {value}" for name, value in settings.items())
    if as_json:
        click.echo(json.dumps({**settings, "corpora": [findings.to_json() for findings in found]}))
    else:
        click.echo("\n\n".join([about, *map(as_text, found)]))
    if html:
        try:
            html.write_text(as_html(about, found), "utf-8")
        except OSError as error:
            raise click.FileError(str(html), error.strerror) from error


def _load(path: Path, split: Choice | None) -> tuple[Choice, list[Sample]]:
    from recognition.training.corpus import BadCorpus, load_corpus, names_its_splits

    try:
        # Writers that a model has trained on would flatter it.
        side = split or ("dev" if names_its_splits(path) else "all")
        samples = load_corpus(path, None if side == "all" else side)
    except BadCorpus as error:
        raise click.ClickException(str(error)) from error
    if not samples:
        raise click.ClickException(f"{path} has no {side} samples. Use --split all to measure the others.")
    return side, samples
