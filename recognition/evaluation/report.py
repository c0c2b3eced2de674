"""The findings as one HTML file that needs no other. It is built as a tree, so labels can only ever be text."""

import base64
import io
import math
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image

from recognition.evaluation.findings import Findings
from recognition.evaluation.tables import CALIBRATION, TRADE_OFF, Table, heading, headline, tables
from recognition.reader.strips import Gray

Point = tuple[float, float]

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_CROP = 900, 56
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 400, 14, 230  # The plot's edges within its chart.
_TICKS = 5


def as_html(about: str, corpora: Sequence[Findings]) -> str:
    page = Element("html", lang="en")
    head = SubElement(page, "head")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY})
    SubElement(head, "title").text = "Penmark evaluation"
    SubElement(head, "style").text = Path(__file__).with_name("report.css").read_text("utf-8")
    main = SubElement(SubElement(page, "body"), "main")
    SubElement(main, "h1").text = "Penmark evaluation"
    SubElement(main, "p").text = about
    for findings in corpora:
        SubElement(main, "h2").text = heading(findings)
        SubElement(main, "p", {"class": "headline"}).text = headline(findings.figures)
        charts = {TRADE_OFF: _trade_off_chart(findings), CALIBRATION: _calibration_chart(findings)}
        for table in tables(findings):
            SubElement(main, "h3").text = table.title
            SubElement(main, "p").text = table.note if table.rows else "None."
            if table.rows:
                section = SubElement(main, "div", {"class": "figures", "tabindex": "0"})
                section.extend([_table(table), *([charts[table.title]] if table.title in charts else [])])
    return "<!doctype html>\n" + tostring(page, "unicode", method="html")


def _table(table: Table) -> Element:
    element = Element("table")
    header = SubElement(element, "tr")
    for name in [*(["crop"] if table.crops else []), *table.header]:
        SubElement(header, "th", scope="col").text = name
    for index, cells in enumerate(table.rows):
        row = SubElement(element, "tr")
        if table.crops:
            sample = table.crops[index].sample
            SubElement(SubElement(row, "td"), "img", src=_embedded(sample.image), alt=f"The ink of {sample.name}")
        for cell in cells:
            SubElement(row, "td").text = str(cell)
    return element


def _embedded(crop: Gray) -> str:
    picture, file = Image.fromarray(crop), io.BytesIO()
    picture.thumbnail(_CROP)
    picture.save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def _trade_off_chart(findings: Findings) -> Element:
    points = [(each.review, each.wrong_marks) for each in findings.trade_offs]
    reach = _round_up(max(x for x, _ in points)), _round_up(max(y for _, y in points))
    chart = _chart("sent to review", "wrong marks", points, reach)
    used = next(each for each in findings.trade_offs if each.caution == 1)
    x, y = _place((used.review, used.wrong_marks), reach)
    SubElement(chart, "circle", {"class": "used", "cx": f"{x:.1f}", "cy": f"{y:.1f}", "r": "8"})
    _label(chart, "as used", x + 8, y - 12, "start")
    return chart


def _calibration_chart(findings: Findings) -> Element:
    chart = _chart("confidence", "read right", [(band.confidence, band.right) for band in findings.calibration], (1, 1))
    SubElement(chart, "path", {"class": "ideal", "d": f"M{_LEFT} {_BOTTOM}L{_RIGHT} {_TOP}"})
    return chart


def _chart(across: str, up: str, points: Sequence[Point], reach: Point) -> Element:
    chart = Element("svg", {"viewBox": "0 0 440 276", "role": "img", "aria-label": f"The table as {up} by {across}"})
    for tick in range(_TICKS + 1):
        shares = reach[0] * tick / _TICKS, reach[1] * tick / _TICKS
        x, y = _place(shares, reach)
        SubElement(chart, "path", {"class": "grid", "d": f"M{x} {_TOP}V{_BOTTOM}M{_LEFT} {y}H{_RIGHT}"})
        _label(chart, f"{100 * shares[0]:g}%", x, _BOTTOM + 18, "middle")
        _label(chart, f"{100 * shares[1]:g}%", _LEFT - 6, y + 4, "end")
    _label(chart, across, (_LEFT + _RIGHT) / 2, _BOTTOM + 38, "middle")
    _label(chart, up, -(_TOP + _BOTTOM) / 2, 14, "middle").set("transform", "rotate(-90)")
    placed = [_place(point, reach) for point in points]
    SubElement(chart, "polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in placed))
    for x, y in placed:
        SubElement(chart, "circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r="3.5")
    return chart


def _label(chart: Element, text: str, x: float, y: float, anchor: str) -> Element:
    label = SubElement(chart, "text", {"x": f"{x:.1f}", "y": f"{y:.1f}", "text-anchor": anchor})
    label.text = text
    return label


def _place(point: Point, reach: Point) -> Point:
    return _LEFT + (_RIGHT - _LEFT) * point[0] / reach[0], _BOTTOM - (_BOTTOM - _TOP) * point[1] / reach[1]


def _round_up(share: float) -> float:
    """To where an axis can end with round ticks."""
    step = 0.05 if share > 0.05 else 0.005
    return max(math.ceil(share / step), 1) * step
