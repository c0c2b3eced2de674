"""A case does one job at a given size. This runs it at each size, and takes its time and memory."""

import gc
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from typing import NamedTuple, TypeVar

import psutil
from django.db import connection

from benchmarks.bench_pages import forget_words

T = TypeVar("T")
PAGES, API, COMMAND = "pages", "api", "command"
QUICK_SECONDS = 0.3  # A job quicker than this is timed three times, as one hiccup would sway its ratio.

until_the_case_ends = ExitStack()


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


@dataclass
class Trial:
    size: int
    via: str
    cost: Cost = field(init=False)

    @contextmanager
    def timed(self) -> Iterator[None]:
        """Memory is that of the server or command that the case started or, with neither, of this process."""
        forget_words()
        gc.collect()
        done, theirs, ours = threading.Event(), [0], [0]

        def look() -> None:
            theirs.append(_resident(psutil.Process().children(recursive=True)))
            ours.append(_resident([psutil.Process()]))

        def watch() -> None:
            while not done.wait(0.05):
                look()

        (watcher := threading.Thread(target=watch)).start()
        cpu, began = _cpu_seconds(), time.perf_counter()
        try:
            yield
            seconds, cpu = time.perf_counter() - began, _cpu_seconds() - cpu
        finally:
            done.set()
            watcher.join()
        look()
        self.cost = Cost(seconds, cpu, (max(theirs) or max(ours)) / 1e6)


def _resident(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def _cpu_seconds() -> float:
    running = (each.cpu_times() for each in psutil.Process().children(recursive=True))
    return time.process_time() + sum(os.times()[2:4]) + sum(each.user + each.system for each in running)


class Case(NamedTuple):
    job: Callable[[Trial], None]
    via: str
    usual: int
    unit: str

    def at(self, size: int) -> Cost:
        self.job(trial := Trial(size, self.via))
        return trial.cost


CASES: dict[str, Case] = {}


def case(usual: int, unit: str, *vias: str, name: str = "") -> Callable[[Callable[[Trial], None]], None]:
    def register(job: Callable[[Trial], None]) -> None:
        for via in vias:
            CASES[f"{name or job.__name__.replace('_', '-')}.{via}"] = Case(job, via, usual, unit)

    return register


def expect(found: T, wanted: T) -> None:
    if found != wanted:
        raise AssertionError(f"The work was not done: expected {wanted!r}, and found {found!r}.")


def apart(job: Callable[..., T], *arguments: object) -> T:
    """In a process of its own, whose memory goes with it."""
    connection.close()
    with ProcessPoolExecutor(1, get_context("fork")) as process:
        return process.submit(job, *arguments).result()


class Growth(NamedTuple):
    cold: Cost  # At a tenth of the usual size, and first, so that it is mostly start-up.
    usual: Cost
    tenfold: Cost

    @property
    def ratio(self) -> float:
        return self.tenfold.seconds / self.usual.seconds


def measure(name: str) -> Growth:
    chosen = CASES[name]

    def typical(size: int) -> Cost:
        if (first := chosen.at(size)).seconds >= QUICK_SECONDS:
            return first
        return sorted([first, chosen.at(size), chosen.at(size)])[1]

    with until_the_case_ends:
        return Growth(chosen.at(max(chosen.usual // 10, 1)), typical(chosen.usual), typical(10 * chosen.usual))
