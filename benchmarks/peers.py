"""What PP-OCRv6 and TrOCR read in a set of crops. Their readings are cached, as TrOCR takes seconds for each."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.metadata import version

from platformdirs import user_cache_path

from benchmarks import ppocr
from recognition.reader.strips import Gray

TROCR = "microsoft/trocr-base-handwritten"

_PPOCR_WIDTH = 320  # RapidOCR's own setting, and the one that reads best.
_MOST_TOKENS = 64
_OWN_LETTERS = {
    "en": "",
    "fr": "àâçéèêëîïôùûüÿœ",
    "es": "áéíóúüñ",
    "de": "äöüß",
    "pinyin": "āáǎàēéěèīíǐìōóǒòūúǔùüǖǘǚǜ",
}


def ppocr_texts(crops: Sequence[Gray], languages: Sequence[str]) -> list[str]:
    """Held to the letters of each crop's language, which is the help that Penmark gets from its rules."""
    model = f"PP-OCRv6 small, rapidocr {version('rapidocr')}, {_PPOCR_WIDTH}"
    return [
        _cached(f"{model}, {_OWN_LETTERS[language]}", crop, partial(_load_ppocr, language))
        for crop, language in zip(crops, languages, strict=True)
    ]


def trocr_texts(crops: Sequence[Gray]) -> list[str]:
    return [_cached(f"{TROCR}, greedy, {_MOST_TOKENS}", crop, _load_trocr) for crop in crops]


@cache
def _load_ppocr(language: str) -> Callable[[Gray], str]:
    return ppocr.load(_PPOCR_WIDTH, _OWN_LETTERS[language] + _OWN_LETTERS[language].upper())


@cache
def _load_trocr() -> Callable[[Gray], str]:
    from PIL import Image
    from transformers import AutoImageProcessor, RobertaTokenizer, VisionEncoderDecoderModel

    prepare, tokenizer = AutoImageProcessor.from_pretrained(TROCR), RobertaTokenizer.from_pretrained(TROCR)
    model = VisionEncoderDecoderModel.from_pretrained(TROCR)

    def read(crop: Gray) -> str:
        pixels = prepare(Image.fromarray(crop).convert("RGB"), return_tensors="pt").pixel_values
        tokens = model.generate(pixels, max_new_tokens=_MOST_TOKENS, use_cache=True)
        return str(tokenizer.decode(tokens[0], skip_special_tokens=True))

    return read


@cache
def _store() -> sqlite3.Connection:
    store = sqlite3.connect(user_cache_path("penmark", ensure_exists=True) / "peers.sqlite3", isolation_level=None)
    store.execute("CREATE TABLE IF NOT EXISTS readings (key BLOB PRIMARY KEY, text TEXT)")
    return store


def _cached(model: str, crop: Gray, load: Callable[[], Callable[[Gray], str]]) -> str:
    """The model is loaded only if the crop is new to it."""
    key = hashlib.sha256(f"{model} {crop.shape}".encode() + crop.tobytes()).digest()
    if row := _store().execute("SELECT text FROM readings WHERE key = ?", [key]).fetchone():
        return str(row[0])
    text = load()(crop)
    _store().execute("INSERT OR REPLACE INTO readings VALUES (?, ?)", [key, text])
    return text
