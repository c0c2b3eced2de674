"""A PDF to draw on, in millimetres from the top left of the page."""

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import groupby

import uharfbuzz as hb
import zxingcpp
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from recognition.pages.layout import Box
from worksheets.paper.content import Paper
from worksheets.paper.fonts import Font, printable_form
from worksheets.paper.text import Paragraph, Run

# ReportLab's fonts are shared by all documents, and embedding one moves a shared file position.
_fonts_lock = threading.Lock()


class Document:
    def __init__(self, paper: Paper, title: str) -> None:
        self.width, self.height = paper.size
        self._canvas = Canvas(io.BytesIO(), pagesize=(self.width * mm, self.height * mm))
        self._canvas.setTitle(printable_form(title))
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._canvas.setCreator("Penmark")

    def text(self, paragraph: Paragraph, left: float, top: float) -> None:
        self._canvas.setFillColor(paragraph.style.colour)
        for run, x, baseline in paragraph.placed(left, top):
            if run.glyphs:
                self._outlines(run, x, baseline, paragraph.style.points)
            else:
                with _fonts_lock:
                    self._canvas.setFont(_registered(run.font), paragraph.style.points)
                self._canvas.drawString(*self._point(x, baseline), run.text)

    def line(self, left: float, right: float, y: float, colour: str, thickness: float = 0.2) -> None:
        self._canvas.setStrokeColor(colour)
        self._canvas.setLineWidth(thickness * mm)
        self._canvas.line(*self._point(left, y), *self._point(right, y))

    def rounded_box(self, box: Box, edge: str | None, fill: str | None = None, radius: float = 1.5) -> None:
        self._canvas.setStrokeColor(edge or "#000000")
        self._canvas.setFillColor(fill or "#ffffff")
        self._canvas.setLineWidth(0.25 * mm)
        size = (box.right - box.left) * mm, (box.bottom - box.top) * mm
        self._canvas.roundRect(*self._point(box.left, box.bottom), *size, radius * mm, bool(edge), bool(fill))

    def dot(self, x: float, y: float, radius: float) -> None:
        self._canvas.setFillGray(0)
        self._canvas.circle(*self._point(x, y), radius * mm, stroke=0, fill=1)

    def cut_round(self, box: Box) -> None:
        """A dashed line for scissors."""
        self._canvas.saveState()
        self._canvas.setStrokeGray(0.55)
        self._canvas.setLineWidth(0.2 * mm)
        self._canvas.setDash(4, 3)
        self._canvas.rect(*self._rectangle(box))
        self._canvas.restoreState()

    def picture(self, jpeg: bytes, box: Box) -> None:
        """As large as fits the box, against its left side."""
        image = ImageReader(io.BytesIO(jpeg))
        self._canvas.drawImage(image, *self._rectangle(box), preserveAspectRatio=True, anchor="w")

    def squares(self, rows: Sequence[Sequence[bool]], box: Box) -> None:
        """A grid of black squares, as one path so that no hairlines show between them."""
        side = (box.right - box.left) / len(rows)
        self._canvas.saveState()
        self._canvas.translate(*self._point(box.left, box.top))
        self._canvas.scale(side * mm, -side * mm)
        runs = []
        for y, row in enumerate(rows):
            x = 0
            for black, group in groupby(row):
                length = len(list(group))
                if black:
                    runs.append(f"{x} {y} {length} 1 re")
                x += length
        self._canvas.setFillGray(0)
        # As PDF operators, because ReportLab's formatting of these whole numbers took a third of a sheet's time.
        self._canvas.addLiteral(" ".join([*runs, "f"]))
        self._canvas.restoreState()

    def qr_code(self, text: str, box: Box) -> None:
        code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="M")
        image = zxingcpp.write_barcode_to_image(code, add_quiet_zones=False)
        side, pixels = image.shape[0], bytes(image)  # type: ignore[call-overload]
        self.squares([[level == 0 for level in pixels[y * side : (y + 1) * side]] for y in range(side)], box)

    @contextmanager
    def template(self, name: str) -> Iterator[None]:
        """What is drawn inside this block is stored once, for `use` on any number of pages."""
        self._canvas.beginForm(name)
        yield
        self._canvas.endForm()

    def use(self, name: str) -> None:
        self._canvas.doForm(name)

    def end_page(self) -> None:
        self._canvas.showPage()

    def finish(self) -> bytes:
        with _fonts_lock:
            return self._canvas.getpdfdata()

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return x * mm, (self.height - y) * mm

    def _rectangle(self, box: Box) -> tuple[float, float, float, float]:
        return *self._point(box.left, box.bottom), (box.right - box.left) * mm, (box.bottom - box.top) * mm

    def _outlines(self, run: Run, x: float, baseline: float, points: float) -> None:
        """Shaped glyphs often have no character of their own, which ReportLab's fonts need, so they go in as paths."""
        scale = points / run.font.shaper.face.upem
        for glyph in run.glyphs:
            if outline := _outline(run.font, glyph.id):
                self._canvas.saveState()
                self._canvas.transform(scale, 0, 0, scale, *self._point(x, baseline))
                self._canvas.translate(glyph.x, glyph.y)
                self._canvas.drawPath(outline, stroke=0, fill=1, fillMode=FILL_NON_ZERO)
                self._canvas.restoreState()


@cache
def _registered(font: Font) -> str:
    pdfmetrics.registerFont(TTFont(font.name, font.path))
    return font.name


@cache
def _outline(font: Font, glyph: int) -> PDFPathObject | None:
    path = PDFPathObject()
    pen = hb.DrawFuncs()  # With no function for quadratic curves, HarfBuzz gives them as cubic ones.
    pen.set_move_to_func(lambda x, y, _: path.moveTo(x, y))
    pen.set_line_to_func(lambda x, y, _: path.lineTo(x, y))
    pen.set_cubic_to_func(lambda *points: path.curveTo(*points[:6]))
    pen.set_close_path_func(lambda _: path.close())
    font.shaper.draw_glyph(glyph, pen, None)
    return path if path.getCode() else None
