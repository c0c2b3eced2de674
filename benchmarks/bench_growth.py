"""Each feature, through each interface that offers it, at its usual size and at ten times that."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.common import print_table
from penmark.server import prepare

MODULES = ("rosters", "printing", "uploads", "marking", "insights", "commands")
HEADER = ["Case", "Usual size", "Cold, a tenth", "Seconds", "×10", "Ratio", "CPU seconds", "×10", "Peak MB", "×10"]


def run(*wanted: str) -> dict[str, object]:
    """With names, such as `slips` or `slips.api`, only those cases."""
    with tempfile.TemporaryDirectory(prefix="penmark-growth-") as folder:
        _open_penmark(Path(folder))
        from benchmarks.growth.trials import CASES, apart, measure

        called = {name: {name, name.partition(".")[0]} for name in CASES}
        if unknown := set(wanted).difference(*called.values()):
            raise SystemExit(f"There is no case {', '.join(unknown)}. Choose from: {', '.join(CASES)}.")
        found = {}
        for name in (name for name in CASES if not wanted or called[name].intersection(wanted)):
            print(name, file=sys.stderr)
            found[name] = apart(measure, name)

    rows, cases = [], {}
    for name, growth in sorted(found.items(), key=lambda each: -each[1].ratio):
        size = f"{CASES[name].usual} {CASES[name].unit}"
        seconds, cpu, peak = (
            [round(figure, places) for figure in pair]
            for *pair, places in zip(growth.usual, growth.tenfold, (3, 2, None), strict=True)
        )
        ratio, cold = round(growth.ratio, 1), round(growth.cold.seconds, 3)
        rows.append([name, size, cold, *seconds, ratio, *cpu, *peak])
        cases[name] = {"size": size, "ratio": ratio, "cold_seconds": cold, "seconds": seconds, "peak_mb": peak}
    print_table(HEADER, rows)
    worst = next(iter(cases))
    return {"worst_ratio": cases[worst]["ratio"], "worst_case": worst, "cases": cases}


def _open_penmark(folder: Path) -> None:
    os.environ.update(PENMARK_DATA=str(folder / "data"), DATABASE_URL="", REDIS_URL="", PENMARK_S3_URL="")
    os.environ.update(PENMARK_DEBUG="0", PENMARK_API_RATE="1000000")
    os.environ["PENMARK_URL"] = "http://penmark.example"  # Sign-in cards need an address to print.
    prepare()
    from benchmarks.growth import desk

    for module in MODULES:
        importlib.import_module(f"benchmarks.growth.{module}")
    (empty := desk.KEPT / "empty").mkdir(exist_ok=True)
    desk.keep(empty)
    # Loaded once here, as in a server that is running, and not again in each case's process.
    desk.tests()
    importlib.import_module("penmark.wsgi")
