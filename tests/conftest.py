import os

import pytest
from hypothesis import settings

from benchmarks.common import SHARED

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


def unavailable(reason):
    """Skips on a developer's machine. CI must run everything, so there it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "handwriting").is_dir():
        unavailable(f"Needs the real handwriting in {SHARED}; see docs/benchmarks.md.")
    return SHARED
