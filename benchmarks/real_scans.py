"""The whole scans of real handwriting, and how well a reading of one agrees with its labels."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.common import SHARED
from recognition.books.line import Line
from recognition.reader.reading import CROSSED_OUT
from recognition.reader.rules import Kind, Rules, tidy
from recognition.reader.verdict import read_text

# The form's own printed consent is on most pages and in no label, so no reader is blamed for reading it.
PRINTED = (
    "J'ai lu les conditions de participation et j'y consens. Je comprends que mon manuscrit sera anonymisé et utilisé "
    "par BAnQ pour des activités de recherche",
    "et de développement et qu'il pourra aussi être publié et partagé sous licence CC-BY pour être utilisé librement "
    "à des fins non commerciales.",
)


def real_scans() -> list[tuple[Path, list[str]]]:
    files = sorted((SHARED / "handwriting" / "pages").glob("*.jpg"))
    return [(file, [line["text"] for line in json.loads(file.with_suffix(".json").read_bytes())]) for file in files]


def texts_of(lines: Sequence[Line]) -> list[str]:
    rules = Rules(Kind.SENTENCE, "fr")
    return [f"{line.number or ''} {read_text(line.reading, rules)[0]}" for line in lines]


def score_page(texts: Sequence[str], labels: Sequence[str]) -> Counter[str]:
    """Case, accents, punctuation and order all count. A label is found if a line of its own has half of it right."""
    labels = [label for each in labels if (label := tidy(each.replace(CROSSED_OUT, " ")))]
    read = [text for text in map(tidy, texts) if text and not any(_alike(text, line) > 0.6 for line in PRINTED)]
    page, spare, found = " ".join(labels), list(read), 0
    for label in labels:
        nearest = max(spare, key=lambda text: _alike(text, label), default="")
        if _alike(nearest, label) >= 0.5:
            spare.remove(nearest)
            found += 1
    return Counter(lines=len(labels), found=found, chars=len(page), errors=Levenshtein.distance(" ".join(read), page))


def _alike(one: str, other: str) -> float:
    return Levenshtein.normalized_similarity(one, other)
