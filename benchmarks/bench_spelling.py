"""How many real misspellings the analyser can name a teaching pattern for, and how quickly."""

import time
from collections import Counter
from pathlib import Path

import Levenshtein

from benchmarks.common import SHARED, print_table
from gradebook.spelling.diagnosis import diagnose
from gradebook.spelling.patterns import catalogue

Pair = tuple[str, str]


def run() -> dict[str, object]:
    corpora = {path.stem: pairs_in(path) for path in sorted((SHARED / "misspellings").glob("*.tsv"))}
    if not corpora:
        raise SystemExit(f"There are no misspellings in {SHARED}; see docs/benchmarks.md.")
    every_pair = [pair for pairs in corpora.values() for pair in pairs]
    started = time.process_time()
    for pair in every_pair:
        diagnose(*pair)
    pairs_a_second = round(len(every_pair) / (time.process_time() - started))

    near = {name: near_misses(pairs) for name, pairs in corpora.items()}
    near["all"] = [patterns for diagnoses in near.values() for patterns in diagnoses]
    shares = {name: specific_share(diagnoses) for name, diagnoses in near.items()}
    strict = {name: specific_share(diagnoses, without="sounds-right") for name, diagnoses in near.items()}
    counts = {name: Counter(id for patterns in diagnoses for id in patterns) for name, diagnoses in near.items()}
    commonest = dict(counts["all"].most_common())

    print_table(["pattern", *near], ([id, *(count[id] for count in counts.values())] for id in commonest))
    print_table(
        ["file", "pairs within two edits", "with a specific pattern", "without sounds-right"],
        ([name, len(near[name]), f"{shares[name]:.1%}", f"{strict[name]:.1%}"] for name in near),
    )
    print_table(["pairs at any distance", "pairs a second of CPU"], [[len(every_pair), pairs_a_second]])
    return {
        "specific_share": shares,
        "specific_share_without_sounds_right": strict,
        "patterns": commonest,
        "pairs_a_second": pairs_a_second,
    }


def pairs_in(path: Path) -> list[Pair]:
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:])
    return [(intended, written) for intended, written in rows]


def near_misses(pairs: list[Pair]) -> list[list[str]]:
    """The patterns of each pair that is one or two edits apart."""
    return [diagnose(*pair).patterns for pair in pairs if 0 < Levenshtein.distance(*pair) <= 2]


def specific_share(diagnoses: list[list[str]], without: str = "") -> float:
    """Only patterns with a lesson count: "a different word" may be true, but it names nothing to teach."""
    counted = {pattern.id for pattern in catalogue("en").values() if pattern.teachable} - {without}
    return round(sum(not counted.isdisjoint(patterns) for patterns in diagnoses) / len(diagnoses), 4)
