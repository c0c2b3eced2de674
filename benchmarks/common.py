"""What every benchmark needs: the outside data, and a way to show its table."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

SHARED = Path(os.environ.get("PENMARK_SHARED", Path(__file__).resolve().parents[2] / "shared"))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
    print()
