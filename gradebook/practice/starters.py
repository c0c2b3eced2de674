"""Ready-made word lists, for a first test."""

import tomllib
from functools import cache
from typing import NamedTuple

from gradebook.practice.bank import DATA, spelt


class Starter(NamedTuple):
    group: str
    title: str
    language: str
    words: list[str]

    def form_data(self, variety: str) -> dict[str, str]:
        """What fills in the form for a new worksheet."""
        words = "\n".join(spelt(word, self.language, variety) for word in self.words)
        return {"title": self.title, "language": self.language, "words": words}


@cache
def starters() -> dict[str, Starter]:
    groups = tomllib.loads((DATA / "starters.toml").read_text(encoding="utf-8"))
    return {
        f"{id}-{number}": Starter(group["name"], title, group["language"], words.split())
        for id, group in groups.items()
        for number, (title, words) in enumerate(group["lists"].items(), 1)
    }
