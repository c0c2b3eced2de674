import numpy as np
import pytest

from recognition.reader.runtime import load_reader
from recognition.training.pen import Hand


@pytest.fixture(scope="session")
def reader():
    return load_reader(threads=1)


@pytest.fixture
def write():
    """Synthetic ink in one tidy hand."""
    rng = np.random.default_rng(0)
    return lambda text: Hand(5).write(text, rng)
