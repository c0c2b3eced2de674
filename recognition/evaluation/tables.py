"""The findings in words and tables, for a terminal or for the HTML report."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from recognition.evaluation.figures import Figures
from recognition.evaluation.findings import Findings
from recognition.evaluation.results import Result

TRADE_OFF, CALIBRATION = "Wrong marks against review", "Calibration"


class Table(NamedTuple):
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    crops: Sequence[Result] = ()  # One for each row, where the rows are samples.


def heading(findings: Findings) -> str:
    return f"{findings.corpus}: {findings.figures.count:,} samples ({findings.split})"


def headline(figures: Figures) -> str:
    if not figures.misspellings:
        return "No sample differs from its key, so this corpus can't show whether misspellings are put right."
    return f"Misspellings read as the right word: {_part(figures.read_as_right, figures.misspellings)}."


def _part(some: int, every: int) -> str:
    return f"{some:,} of {every:,} ({some / every:.1%})" if every else "unknown"


def tables(findings: Findings) -> Iterator[Table]:
    figures = findings.figures
    overall = {
        "Character error rate (CER)": f"{figures.cer:.1%}",
        "Word error rate (WER)": f"{figures.wer:.1%}",
        "Read exactly": f"{figures.exact:.1%}",
        "Sheets read wholly right": _part(figures.right_sheets, figures.sheets),
        "Misspelt, marked right": f"{figures.misspelt_marked_right:.1%}",
        "Right, marked wrong": f"{figures.right_marked_wrong:.1%}",
        "Sent to review": f"{figures.review:.1%}",
    }
    yield Table("Overall", "Marks are shares of all the samples.", ["measure", "figure"], list(overall.items()))
    yield Table(
        TRADE_OFF,
        "Penmark marks at a caution of 1.",
        ["caution", "review", "wrong marks"],
        [[f"{each.caution:g}", f"{each.review:.1%}", f"{each.wrong_marks:.2%}"] for each in findings.trade_offs],
    )
    yield Table(
        CALIBRATION,
        f"Confidence is {100 * findings.calibration_error:.1f} points from the share read right, on average.",
        ["confidence", "samples", "mean", "read right"],
        [
            [f"{band.low:.0%} to {band.high:.0%}", band.count, f"{band.confidence:.1%}", f"{band.right:.1%}"]
            for band in findings.calibration
        ],
    )
    yield _groups("By length", "In characters that count.", "length", findings.by_length)
    yield _groups("By writer", "The worst read come first.", "writer", findings.by_writer)
    yield Table(
        "Confusions",
        "The commonest edits.",
        ["written", "read", "times"],
        [[each.written or "nothing", each.read or "nothing", each.count] for each in findings.confusions],
    )
    yield _samples("Worst crops", "By edits for each character.", findings.worst)
    yield _samples(
        "Likely wrong labels",
        "The reader rules these labels out, so look at the ink. Some will be its own mistakes.",
        findings.doubtful_labels,
    )


def _groups(title: str, note: str, column: str, groups: Mapping[str, Figures]) -> Table:
    rows = [
        [
            name or "unknown",
            each.count,
            *(f"{share:.1%}" for share in (each.cer, each.wer, each.exact, each.wrong_marks, each.review)),
            *([f"{each.right_sheets} of {each.sheets}"] if column == "writer" and each.sheets else []),
        ]
        for name, each in groups.items()
    ]
    header = [column, "samples", "CER", "WER", "exact", "wrong marks", "review", "right sheets"]
    width = max(map(len, rows))
    return Table(title, note, header[:width], [[*row, ""][:width] for row in rows])


def _samples(title: str, note: str, results: Sequence[Result]) -> Table:
    rows = [[each.sample.name, each.sample.text, each.text, f"{each.confidence:.0%}"] for each in results]
    return Table(title, note, ["sample", "label", "read", "confidence"], rows, results)


def as_text(findings: Findings) -> str:
    lines = [heading(findings), headline(findings.figures)]
    for table in tables(findings):
        cells = [[str(cell) for cell in row] for row in (table.header, *table.rows)] if table.rows else [["None."]]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines += ["", f"{table.title}. {table.note}"]
        lines += ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    return "\n".join(lines)
