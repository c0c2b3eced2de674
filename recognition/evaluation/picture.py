"""A picture of how the network read one crop: where it found each letter, and where it looked while doing so."""

import unicodedata
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, ImageOps

from recognition.reader.network import Network
from recognition.reader.strips import Gray, Strip, find_ink, to_strip

_ZOOM = 3
_LEFT, _TOP, _ROW = 96, 70, 20
_LEAST_WIDTH = 520  # Room for the captions.
_BLUE, _ORANGE, _TEXT = "#17489c", "#c2410c", "#1f2328"


class Letter(NamedTuple):
    char: str
    start: int  # Frames.
    stop: int
    probability: float


class Trace(NamedTuple):
    strip: Strip
    frames: int
    letters: list[Letter]
    attention: NDArray[np.float32] | None  # (letters, frames), the mean of every layer and head.


def trace(network: Network, ink: Strip) -> Trace:
    strip = to_strip(ink, network.height)
    with torch.inference_mode():
        batch = torch.from_numpy(strip)[None, None]
        probabilities, attention = network(batch)[0].exp().numpy(), network.attention(batch)
    letters = _letters(probabilities, network.alphabet)
    if attention is None or not letters:
        return Trace(strip, len(probabilities), letters, None)
    mean = attention[:, 0].mean((0, 1)).numpy()
    return Trace(strip, len(mean), letters, np.array([mean[each.start : each.stop].mean(0) for each in letters]))


def _letters(probabilities: NDArray[np.float32], alphabet: str) -> list[Letter]:
    """Along the likeliest path. An accent is a token of its own, and joins the letter before it."""
    letters: list[Letter] = []
    stop = 0
    for token, run in groupby(probabilities.argmax(1)):
        start, stop = stop, stop + len(list(run))
        if not token:
            continue
        letter = Letter(alphabet[token - 1], start, stop, float(probabilities[start:stop, token].max()))
        if letters and unicodedata.combining(letter.char):
            base = letters.pop()
            char = unicodedata.normalize("NFC", base.char + letter.char)
            letter = Letter(char, base.start, stop, min(base.probability, letter.probability))
        letters.append(letter)
    return [letter for letter in letters if letter.char != " "]


def draw_reading(network: Network, crop: Gray, typeface: Path) -> Image.Image:
    large, small = ImageFont.truetype(typeface, 22), ImageFont.truetype(typeface, 13)
    if (ink := find_ink(crop)) is None:
        picture = Image.new("RGB", (_LEAST_WIDTH, _TOP), "white")
        ImageDraw.Draw(picture).text((10, 8), "There is no writing in this crop.", _TEXT, small)
        return picture
    strip, frames, letters, attention = trace(network, ink)
    height, width = (_ZOOM * side for side in strip.shape)
    step, grid = width // frames, _TOP + height + 34
    size = max(_LEFT + width + 10, _LEAST_WIDTH), grid + (0 if attention is None else _ROW * len(letters) + 10)
    picture = Image.new("RGB", size, "white")
    picture.paste(_shaded(strip, _TEXT).resize((width, height), Image.Resampling.BICUBIC), (_LEFT, _TOP))
    pen = ImageDraw.Draw(picture, "RGBA")
    pen.text((10, 8), "Where each letter was read", _TEXT, small)
    for letter in letters:
        left, right = _LEFT + letter.start * step, _LEFT + letter.stop * step
        pen.rectangle((left, _TOP, right - 1, _TOP + height), _ORANGE + "30")
        pen.text(((left + right) / 2, _TOP - 10), letter.char, _ORANGE, large, "ms")
    if attention is None:
        pen.text((10, grid - 24), "This reading has no attention to show.", _TEXT, small)
        return picture
    pen.text(
        (10, grid - 24), "Each letter, its probability, and where its attention went (darker is more)", _TEXT, small
    )
    heat = _shaded(attention / attention.max(1, keepdims=True), _BLUE)
    picture.paste(heat.resize((width, _ROW * len(letters)), Image.Resampling.NEAREST), (_LEFT, grid))
    for row, letter in enumerate(letters):
        top = grid + row * _ROW
        pen.text((20, top + _ROW / 2), letter.char, _ORANGE, small, "mm")
        pen.text((_LEFT - 14, top + _ROW / 2), f"{letter.probability:.0%}", _TEXT, small, "rm")
        box = _LEFT + letter.start * step, top, _LEFT + letter.stop * step - 1, top + _ROW - 1
        pen.rectangle(box, outline=_ORANGE, width=2)
    return picture


def _shaded(strength: NDArray[np.float32], colour: str) -> Image.Image:
    return ImageOps.colorize(Image.fromarray((255 * strength).astype(np.uint8)), "white", colour)
