"""Real servers, each in a process of its own and on a port of its own."""

from contextlib import ExitStack

import pytest

from benchmarks import services
from tests.conftest import unavailable
from tests.whole.seaweed import Seaweed


def started(server):
    with ExitStack() as running:
        try:
            ready = running.enter_context(server)
        except services.NotInstalled as error:
            unavailable(str(error))
        yield ready


@pytest.fixture
def redis():
    yield from started(services.Redis())


@pytest.fixture
def postgres():
    yield from started(services.postgres())


@pytest.fixture
def s3(tmp_path_factory):
    yield from started(Seaweed(tmp_path_factory.mktemp("s3")))
