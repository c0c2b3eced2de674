"""The teaching patterns of each language, read from the files in data/."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import MappingProxyType
from typing import NotRequired, TypedDict, cast

_DATA = files(__package__) / "data"
LANGUAGES = ("en", "fr", "es", "de", "pinyin")
VARIETIES = ("british", "american")


@dataclass(frozen=True)
class Pattern:
    id: str
    name: str
    """For a teacher."""
    tip: str
    """One sentence for a child."""
    examples: tuple[str, ...]
    lesson: tuple[str, ...]
    """The steps of a two-minute lesson."""
    headline: str
    """Completes "11 of 28 ___ in write, knee and lamb"."""
    teachable: bool


@dataclass(frozen=True)
class Rewrite:
    """A way in which children misspell whatever `spot` matches."""

    pattern: str
    spot: re.Pattern[str]
    instead: tuple[str, ...]
    offered: bool
    """Whether every match is a real chance to go wrong, and so worth practising."""


class _Entry(TypedDict):
    name: str
    tip: str
    headline: str
    examples: NotRequired[list[str]]
    lesson: NotRequired[list[str]]
    spots: NotRequired[dict[str, list[str]]]
    strays: NotRequired[dict[str, list[str]]]


@cache
def catalogue(language: str) -> Mapping[str, Pattern]:
    """The language's patterns by id, the most telling first."""
    return MappingProxyType({id: _pattern(id, entry) for id, entry in _entries(language).items()})


@cache
def rewrites(language: str) -> tuple[Rewrite, ...]:
    return tuple(
        Rewrite(id, re.compile(spot), tuple(instead), offered)
        for id, entry in _entries(language).items()
        for offered, table in ((True, entry.get("spots", {})), (False, entry.get("strays", {})))
        for spot, instead in table.items()
    )


@cache
def word_sets(name: str) -> Mapping[str, frozenset[str]]:
    """Each word of a file of sets such as "to/too/two", with the others in its sets."""
    others: dict[str, frozenset[str]] = {}
    for group in data_items(name):
        words = frozenset(group.split("/"))
        for word in words:
            others[word] = others.get(word, frozenset()) | words - {word}
    return others


def data_items(name: str) -> list[str]:
    return re.sub(r"(?m)^#.*", "", data_text(f"{name}.txt")).split()


def data_text(name: str) -> str:
    return (_DATA / name).read_text(encoding="utf-8")


@cache
def _entries(language: str) -> dict[str, _Entry]:
    if language not in LANGUAGES:
        raise ValueError(f"There are no spelling patterns for {language!r}. Choose from {', '.join(LANGUAGES)}.")
    shared = tomllib.loads(data_text("patterns.toml"))
    own = tomllib.loads(data_text(f"patterns-{language}.toml"))
    return {id: cast(_Entry, shared.get(id, {}) | entry) for id, entry in own.items()}


def _pattern(id: str, entry: _Entry) -> Pattern:
    examples, lesson = tuple(entry.get("examples", ())), tuple(entry.get("lesson", ()))
    return Pattern(id, entry["name"], entry["tip"], examples, lesson, entry["headline"], teachable=bool(lesson))
