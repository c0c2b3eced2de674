"""A 100-page scan at 600 dpi, from its first byte until its last mark, and the memory that this takes."""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from benchmarks.class_photos import printed_pages
from benchmarks.common import print_table
from benchmarks.live import Teacher, penmark, setup_link, student_names, timed_upload, worker_of

PAGES, DPI = 100, 600


def run() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, penmark("serve", "--port", "0", data=Path(folder)) as server:
        teacher = Teacher(setup_link(server))
        names = student_names(PAGES)
        scan = _scanned(teacher.get(f"{teacher.set_test(names, ['word'] * 20)}sheets.pdf").content)
        upload = timed_upload(teacher, [("scan.pdf", scan)], worker_of(server))
    figures = {
        "seconds": round(upload.seconds, 1),
        "worker_mb": round(upload.worker_mb),
        "file_mb": round(len(scan) / 1e6),
        "pages": PAGES,
        "pages_marked": upload.progress.count('class="mark marked"'),
    }
    print_table(["Figure", "Value"], figures.items())
    return figures


def _scanned(pdf: bytes) -> bytes:
    """Each sheet, with nothing written on it, as a scanner's grainy colour JPEG."""
    canvas = Canvas(scan := io.BytesIO(), A4)
    grain = np.random.default_rng(0).integers(0, 8, (7100, 5000, 1), np.uint8)
    for page in printed_pages(pdf, DPI):
        np.minimum(page, 245, out=page)
        page += grain[: page.shape[0], : page.shape[1]]
        Image.fromarray(page).save(jpeg := io.BytesIO(), "JPEG", quality=70)
        canvas.drawImage(ImageReader(jpeg), 0, 0, *A4)
        canvas.showPage()
    canvas.save()
    return scan.getvalue()
