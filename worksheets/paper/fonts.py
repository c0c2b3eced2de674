"""The typefaces: Andika, made for beginning readers, and others for the scripts that it lacks."""

import unicodedata
from functools import cache, cached_property
from pathlib import Path

import uharfbuzz as hb

FOLDER = Path(__file__).with_name("typefaces")


class Font:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.stem

    @cached_property
    def shaper(self) -> hb.Font:
        return hb.Font(hb.Face(hb.Blob.from_file_path(str(self.path))))

    def has(self, characters: str) -> bool:
        return all(self.shaper.get_nominal_glyph(ord(character)) for character in characters)


REGULAR = Font(FOLDER / "Andika-Regular.ttf")
BOLD = Font(FOLDER / "Andika-Bold.ttf")
GENERAL = Font(FOLDER / "DejaVuSans.ttf")
EAST_ASIAN = Font(FOLDER / "DroidSansFallback.ttf")
BY_SCRIPT = {
    path.stem.removeprefix("NotoSans").removesuffix("-Regular").upper(): Font(path)
    for path in sorted(FOLDER.glob("NotoSans*.ttf"))
}


def printable_form(text: str) -> str:
    """Composed, on one line, and without invisible characters, bar the joiners that Persian and Indic words need."""
    visible = (
        character
        for character in " ".join(text.split())
        if character in "\u200c\u200d"
        or not (unicodedata.category(character) in ("Cc", "Cf") or "VARIATION SEL" in unicodedata.name(character, ""))
    )
    return unicodedata.normalize("NFC", "".join(visible))


@cache
def font_for(character: str, bold: bool = False) -> Font | None:
    script = unicodedata.name(character, "").partition(" ")[0]
    own = [BY_SCRIPT[script]] if script in BY_SCRIPT else [GENERAL] if script == "GREEK" else []
    choices = (*own, BOLD if bold else REGULAR, GENERAL, EAST_ASIAN, *BY_SCRIPT.values())
    return next((font for font in choices if font.has(character)), None)


def unprintable(text: str) -> list[str]:
    """The characters that no font has, once each, in order."""
    return [character for character in dict.fromkeys(printable_form(text)) if font_for(character) is None]
