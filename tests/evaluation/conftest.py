import numpy as np
import pytest
from click.testing import CliRunner

from penmark.cli import main
from recognition.reader.runtime import load_reader
from recognition.training.corpus import Sample
from recognition.training.pen import Hand


@pytest.fixture(scope="session")
def reader():
    return load_reader(threads=1)


def inked(ink, label=None, writer="Ann", intended="", sheet=""):
    """Synthetic ink in one tidy hand, with a label that may be untrue."""
    return Sample(Hand(5).write(ink, np.random.default_rng(0)), label or ink, writer, intended, sheet)


def penmark(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
