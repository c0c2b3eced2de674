"""What goes on a practice sheet, as plain values, and the fixed words round it in each language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

MOST_WORDS = 8
WORDS_A_COLUMN = 3
MOST_PAIRS = 3


@dataclass(frozen=True)
class Word:
    text: str
    tricky: Sequence[int]
    """The letters to pick out, and then to leave as gaps."""


@dataclass(frozen=True)
class Sort:
    """Words to be written under the letters that they have."""

    labels: Sequence[str] = ()
    words: Sequence[str] = ()


@dataclass(frozen=True)
class Choice:
    """A sentence with a gap, and words that sound alike to choose from."""

    sentence: str
    options: Sequence[str]


@dataclass(frozen=True)
class PracticePage:
    name: str
    footer: str
    tip: str
    words: Sequence[Word]
    sort: Sort
    pairs: Sequence[Sequence[str]]
    choices: Sequence[Choice]


class Wording(NamedTuple):
    title: str
    cover: str
    steps: tuple[str, str, str, str]
    gaps: str
    sort: str
    pairs: str
    choices: str
    sentence: str
    retest: str


WORDING = {
    "en": Wording(
        "My spelling practice",
        "Look, say, cover, write, check",
        ("Look and say", "Cover and write", "Write it again", "Check"),
        "Fill in the missing letters",
        "Write each word under its letters",
        "Say both words. Circle what changes, then write them",
        "Write the word that fits",
        "Use your words in sentences of your own",
        "Retest",
    ),
    "fr": Wording(
        "Mes mots à revoir",
        "Regarde, dis, cache, écris, vérifie",
        ("Regarde et dis", "Cache et écris", "Écris encore", "Vérifie"),
        "Complète avec les lettres qui manquent",
        "Écris chaque mot dans la bonne colonne",
        "Dis les deux mots. Entoure ce qui change, puis écris-les",
        "Écris le mot qui convient",
        "Invente des phrases avec tes mots",
        "Dictée",
    ),
    "es": Wording(
        "Mi práctica de ortografía",
        "Mira, di, tapa, escribe y comprueba",
        ("Mira y di", "Tapa y escribe", "Escribe otra vez", "Revisa"),
        "Completa con las letras que faltan",
        "Escribe cada palabra en su columna",
        "Di las dos palabras. Rodea lo que cambia y escríbelas",
        "Escribe la palabra correcta",
        "Inventa frases con tus palabras",
        "Dictado",
    ),
    "de": Wording(
        "Meine Übungswörter",
        "Anschauen, sprechen, abdecken, schreiben, prüfen",
        ("Schau und sprich", "Deck ab und schreib", "Schreib noch einmal", "Prüfe"),
        "Setze die fehlenden Buchstaben ein",
        "Schreibe jedes Wort in die richtige Spalte",
        "Sprich beide Wörter. Kreise den Unterschied ein und schreibe sie ab",
        "Schreibe das passende Wort",
        "Schreibe eigene Sätze mit deinen Wörtern",
        "Diktat",
    ),
}


def wording(language: str) -> Wording:
    return WORDING.get(language, WORDING["en"])
