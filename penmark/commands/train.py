"""`penmark train`: makes a reader from labelled handwriting."""

import math
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recognition.reader.modelfile import SHIPPED, Encoder, Size, UnusableModel
from recognition.training.recipe import Recipe, TrainingFailed

if TYPE_CHECKING:
    from recognition.training.loop import Progress

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
POSITIVE = click.FloatRange(0, math.inf, min_open=True, max_open=True)
SHARE = click.FloatRange(0, 1)
LINES_OF_PROGRESS = 50


def model(context: click.Context, option: click.Parameter, name: str | None) -> Path | None:
    return SHIPPED if name == "shipped" else Path(name) if name else None


@click.command(
    context_settings={"show_default": True, "default_map": {each.name: each.default for each in fields(Recipe)}}
)
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The run's folder.")
@click.option("--seconds", type=POSITIVE, help="How long to train for.")
@click.option("--steps", type=click.IntRange(1), help="Stop after this many steps, for a run that repeats exactly.")
@click.option("--seed", type=click.IntRange(0, 2**32))
@click.option("--parent", callback=model, metavar="WEIGHTS", help='A model to start from, or "shipped".')
@click.option("--teacher", callback=model, metavar="WEIGHTS", help='A model to distil, or "shipped".')
@click.option("--encoder", type=click.Choice(Encoder, case_sensitive=False), help="Of a model with no parent.")
@click.option("--size", type=click.Choice(Size, case_sensitive=False), help="Of a model with no parent.")
@click.option("--words", type=FILE, help="Words for synthetic and spliced ink. Without them there is none.")
@click.option("--glyphs", type=FILE, help="Pen skeletons, in place of the nine fonts that ship.")
@click.option("--penned", type=SHARE, help="The share of samples written by a synthetic pen.")
@click.option("--spliced", type=SHARE, help="The share spliced from the letters of the corpus's lines.")
@click.option("--aligner", callback=model, metavar="WEIGHTS", help="Finds the letters to splice. [default: the parent]")
@click.option("--weather", type=click.FloatRange(0, 2), help="How roughly real ink is bent, ruled and blurred.")
@click.option("--curriculum", type=click.IntRange(0), help="Rounds of about 12 steps in which samples grow longer.")
@click.option("--rate", type=POSITIVE, help="The peak learning rate.")
@click.option("--columns", type=click.IntRange(256), help="Pixel columns in a batch. A GPU wants about 65536.")
@click.option("--dropout", type=click.FloatRange(0, 0.9))
@click.option("--anchor", type=SHARE, help="The share of the parent's weights to blend back in at the end.")
@click.pass_context
def command(
    context: click.Context, corpora: tuple[Path, ...], out: Path, words: Path | None, glyphs: Path | None, **_: object
) -> None:
    """Train a reader on the train split of each corpus. The same command resumes a run that was stopped."""
    recipe = Recipe(**{each.name: context.params[each.name] for each in fields(Recipe)})
    if recipe.spliced and not words:
        raise click.UsageError("--spliced needs --words, to know what to write.")
    if recipe.penned + recipe.spliced > 1:
        raise click.UsageError("--penned and --spliced add up to more than 1.")

    from recognition.training.corpus import BadCorpus, load_corpus
    from recognition.training.fonts import load_fonts
    from recognition.training.loop import train
    from recognition.training.texts import load_words

    try:
        samples = [sample for corpus in corpora for sample in load_corpus(corpus, "train")]
        click.echo(f"{len(samples):,} samples by {len({sample.writer for sample in samples})} writers.", err=True)
        fonts = load_fonts(glyphs) if glyphs else []
        click.echo(train(samples, load_words(words) if words else [], recipe, out, Reporter(), fonts))
    except (BadCorpus, TrainingFailed, UnusableModel, OSError) as error:
        raise click.ClickException(str(error)) from error


class Reporter:
    due = 0.0

    def __call__(self, progress: "Progress") -> None:
        if progress.seconds < self.due and progress.seconds_left:
            return
        self.due = progress.seconds + min((progress.seconds + progress.seconds_left) / LINES_OF_PROGRESS, 30)
        click.echo(
            f"step {progress.step:,}: loss {progress.loss:.3f}, {progress.seconds_left:.0f} s left. "
            f"{progress.strips['used']:,} samples; left out {progress.strips['too_long']:,} too long for their image "
            f"and {progress.strips['unknown_letter']:,} with unknown letters.",
            err=True,
        )
