"""`penmark read` against PP-OCRv6 small on the same files. Each is a fresh process, timed from its start."""

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import print_table
from benchmarks.handwriting import Word, letters, load_words, save_images

WORDS = 3000
_PEER = [str(Path(__file__).with_name("ppocr.py"))]
_READERS = {
    "Penmark": ["-m", "penmark", "read", "--json"],
    "PP-OCRv6 small, at its own width": [*_PEER, "320"],  # RapidOCR's setting, and the one that reads best.
    "PP-OCRv6 small, unpadded": [*_PEER, "16"],  # The quickest.
}


def _time(arguments: Sequence[str], words: Sequence[Word], folder: str) -> tuple[float, float]:
    """Seconds, and the share read exactly, ignoring case, spaces and punctuation."""
    start = time.perf_counter()
    lines = subprocess.check_output([sys.executable, *arguments], cwd=folder).splitlines()
    seconds = time.perf_counter() - start
    exact = [letters(json.loads(line)["text"]) == letters(word.text) for line, word in zip(lines, words, strict=True)]
    return seconds, sum(exact) / len(words)


def run() -> dict[str, float]:
    words = (load_words("iam-dev") + load_words("iam-more"))[:WORDS]
    with TemporaryDirectory() as folder:
        files = save_images(words, folder)
        results = {name: _time([*arguments, *files], words, folder) for name, arguments in _READERS.items()}
    (seconds, exact), (peer_seconds, peer_exact), (unpadded_seconds, unpadded_exact) = results.values()
    print_table(
        [f"{len(words):,} words", "seconds", "times Penmark's", "read exactly"],
        [[name, f"{taken:.2f}", f"{taken / seconds:.1f}", f"{share:.1%}"] for name, (taken, share) in results.items()],
    )
    figures = {
        "speedup": peer_seconds / seconds,
        "seconds": seconds,
        "peer_seconds": peer_seconds,
        "accuracy": exact,
        "peer_accuracy": peer_exact,
        "speedup_over_unpadded": unpadded_seconds / seconds,
        "unpadded_peer_seconds": unpadded_seconds,
        "unpadded_peer_accuracy": unpadded_exact,
    }
    return {name: round(figure, 3) for name, figure in figures.items()}
