"""How many real misspellings the analyser can name a teaching pattern for, and how quickly."""

import csv
import time
from collections import Counter
from pathlib import Path

import Levenshtein

from benchmarks.common import SHARED, print_table
from gradebook.spelling.diagnosis import diagnose
from gradebook.spelling.patterns import catalogue


def run() -> dict[str, object]:
    corpora = {path.stem: _pairs(path) for path in sorted((SHARED / "misspellings").glob("*.tsv"))}
    if not corpora:
        raise SystemExit(f"There are no misspellings in {SHARED}; see docs/benchmarks.md.")
    started = time.process_time()
    found = {name: [diagnose(*pair).patterns for pair in pairs] for name, pairs in corpora.items()}
    pairs_a_second = round(sum(map(len, corpora.values())) / (time.process_time() - started))

    near = {
        name: [
            patterns for pair, patterns in zip(pairs, found[name], strict=True) if 0 < Levenshtein.distance(*pair) <= 2
        ]
        for name, pairs in corpora.items()
    }
    near["all"] = [patterns for diagnoses in near.values() for patterns in diagnoses]
    # "A different word" and its like are true to say, but name nothing to teach.
    specific = {pattern.id for pattern in catalogue("en").values() if pattern.teachable}
    shares = {name: _share(diagnoses, specific) for name, diagnoses in near.items()}
    strict = {name: _share(diagnoses, specific - {"sounds-right"}) for name, diagnoses in near.items()}
    counts = {name: Counter(id for patterns in diagnoses for id in patterns) for name, diagnoses in near.items()}

    print_table(
        ["pattern", *near], ([id, *(count[id] for count in counts.values())] for id, _ in counts["all"].most_common())
    )
    print_table(
        ["file", "pairs within two edits", "with a specific pattern", "without sounds-right"],
        ([name, len(near[name]), f"{shares[name]:.1%}", f"{strict[name]:.1%}"] for name in near),
    )
    print_table(["pairs at any distance", "pairs a second of CPU"], [[sum(map(len, corpora.values())), pairs_a_second]])
    return {
        "specific_share": shares,
        "specific_share_without_sounds_right": strict,
        "patterns": dict(counts["all"].most_common()),
        "pairs_a_second": pairs_a_second,
    }


def _pairs(path: Path) -> list[tuple[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            (row["intended"], row["written"]) for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def _share(diagnoses: list[list[str]], counted: set[str]) -> float:
    return round(sum(not counted.isdisjoint(patterns) for patterns in diagnoses) / len(diagnoses), 4)
