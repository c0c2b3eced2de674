"""Corpora of whole pages, each with an ALTO file that gives its lines' places and text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from os.path import commonpath
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.reader.reading import CROSSED_OUT
from recognition.reader.strips import Gray
from recognition.training.corpus_tables import BadCorpus, Row, open_image, read_csv

WRITERS = "writers.csv"

Points = NDArray[np.float64]

_HEIGHT = 64
_PICTURES = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp"}
_STRUCK = re.compile(r">[^<>]*<")  # How the CREMMA conventions, which Copiste follows, write crossed-out words.
_PAGE_NUMBER = re.compile(r"_\d$")


def alto_rows(folder: Path) -> Iterator[Row]:
    pictures = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in _PICTURES:
            pictures[path.stem].append(path)
    listed = None
    if (folder / WRITERS).exists():
        listed = {row["page"].removesuffix(".xml"): row for _, row in read_csv(folder / WRITERS, ("page", "writer"))}
    open_scan = lru_cache(maxsize=1)(open_image)  # Lines are opened in order, so each page is decoded once.
    for file in sorted(folder.rglob("[!.]*.xml")):
        if (page := _parse(file)) is None:
            continue
        named = PureWindowsPath(page.findtext(".//{*}fileName", "").strip()).stem
        if not (namesakes := pictures[named] or pictures[file.stem]):
            raise BadCorpus(f"{file}: there is no picture named {named or file.stem} in {folder}.")
        picture = max(namesakes, key=lambda path: len(commonpath([path.parent, file.parent])))  # The nearest.
        if listed is not None and file.stem not in listed:
            raise BadCorpus(f"{folder / WRITERS} has no row for the page {file.stem}.")
        who = listed[file.stem] if listed else {"writer": _PAGE_NUMBER.sub("", file.stem)}
        for number, line in enumerate(page.iterfind(".//{*}TextLine"), 1):
            if text := _text(line):
                name = f"{file.name} line {number}"
                cut = partial(_cut, partial(open_scan, picture, str(picture)), page, line, name)
                yield Row(name, who | {"text": text, "sheet": file.stem}, cut)


def _parse(file: Path) -> Element | None:
    """None for other XML, such as the METS file that comes with an export."""
    try:
        root = ElementTree.parse(file).getroot()
    except (ElementTree.ParseError, OSError, ValueError) as error:
        raise BadCorpus(f"{file} can't be read as XML: {error}.") from error
    return root if root.tag.rpartition("}")[2] == "alto" else None


def _text(line: Element) -> str:
    words = " ".join(word.get("CONTENT", "") for word in line.iterfind("{*}String"))
    return _STRUCK.sub(CROSSED_OUT, words).strip() + ("-" if line.find("{*}HYP") is not None else "")


def _cut(open_scan: Callable[[], Gray], page: Element, line: Element, name: str) -> Gray:
    scan = open_scan()
    try:
        # The page's own width gives the scale, whatever its unit and however the scan has been resized.
        width = next((float(each.get("WIDTH", 0)) for each in page.iterfind(".//{*}Page")), 0)
        if not width and page.findtext(".//{*}MeasurementUnit", "pixel").strip() != "pixel":
            raise BadCorpus(f"{name}: the page is not measured in pixels, so it needs a WIDTH.")
        outline, baseline = (points * (scan.shape[1] / width if width else 1) for points in _geometry(line))
    except (KeyError, ValueError) as error:
        raise BadCorpus(f"{name} has neither an outline nor a box that can be read.") from error
    outline = outline.clip(0, scan.shape[::-1])
    if not (np.isfinite([*outline.flat, *baseline.flat]).all() and np.ptp(outline, axis=0).min() >= 1):
        raise BadCorpus(f"{name} covers none of its page.")
    return _straightened(scan, outline, baseline.clip(0, scan.shape[::-1]))


def _geometry(line: Element) -> tuple[Points, Points]:
    if (polygon := line.find("{*}Shape/{*}Polygon")) is not None:
        outline = _points(polygon.attrib["POINTS"])
    else:
        left, top, width, height = (float(line.attrib[name]) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
        outline = np.array([[0, 0], [width, 0], [width, height], [0, height]]) + np.array([left, top])
    # Before ALTO 4.2 a baseline is one number: it is level, as is a line without one.
    given = line.get("BASELINE", "")
    baseline = _points(given) if len(given.split()) > 1 else outline[:1]
    return outline, baseline[baseline[:, 0].argsort()]


def _points(listed: str) -> Points:
    """ALTO allows both "x,y x,y" and "x y x y"."""
    return np.array(listed.replace(",", " ").split(), float).reshape(-1, 2)


def _straightened(scan: Gray, outline: Points, baseline: Points) -> Gray:
    """Slides each column until the baseline is level, and leaves paper where other lines reach in."""
    columns = np.arange(outline[:, 0].min(), outline[:, 0].max())
    drop = outline[:, 1] - np.interp(outline[:, 0], *baseline.T)
    rows = np.arange(drop.min(), drop.max() + 1)[:, None] + np.interp(columns, *baseline.T)
    x, y = (axis.astype(np.float32) for axis in np.broadcast_arrays(columns, rows))
    line = cv2.remap(scan, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    level = np.column_stack([outline[:, 0] - columns[0], drop - drop.min()])
    inside = cv2.fillPoly(np.zeros_like(line), [np.rint(level).astype(np.int32)], 1) > 0
    line[~inside] = np.median(line[inside])
    if (shrink := _HEIGHT / len(line)) < 1:
        line = cv2.resize(line, (max(round(len(columns) * shrink), 1), _HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(line, np.uint8)
