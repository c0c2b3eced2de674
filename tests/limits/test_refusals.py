"""Past a limit the refusal is quick and cheap; just inside one, the work is. See `capped` for the caps."""

import io
import json
import subprocess
import sys
import zipfile

import pytest
from PIL import Image

from recognition.pages.files import UnreadableFile, open_page
from tests.exchange.files import oneroster, zipped
from tests.limits import bombs
from tests.pages.test_files import ORIENTATION, png_claiming, quarters, saved

PICTURES = ["PNG", "TIFF", "HEIF", "AVIF", "GIF", "BMP"]
LAUGHS = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(9))
TOO_MUCH = "holds far more than a list needs"

UPLOADS = {
    **{kind: (lambda kind=kind: bombs.picture_claiming(kind, 16_000), "110 megapixels") for kind in PICTURES},
    # Its decoder reserves the whole canvas, untouched, before it gives the size. The cap refuses that.
    "WEBP": (lambda: bombs.picture_claiming("WEBP", 16_000), "UnreadableFile"),
    "JPEG": (lambda: bombs.picture_claiming("JPEG", 60_000), "210 megapixels"),
    "49 megapixels of 16-bit grey": (lambda: bombs.blank_png("I;16", 7000), "A picture of (1750, 1750, 3)"),
    "a ribbon of a picture": (lambda: png_claiming(1, 100_000_000), "65,535 pixels long"),
    "a PDF page miles wide": (lambda: bombs.pdf_of(1, 10**7), "A picture of (2188, 2188, 3)"),
    "a huge picture in a PDF": (bombs.pdf_with_a_huge_picture, "210 megapixels"),
    "too many PDF pages": (lambda: bombs.pdf_of(5000, 100), "more than 500 pages"),
    "a ZIP of terabytes": (lambda: bombs.zip_of_zeros(1000, 10**9, 1500), "more than 4 GB"),
    "a ZIP that swells": (lambda: bombs.zip_of_zeros(290, 290 * 10**6, 13), "50 times its size"),
    "a ZIP that understates": (lambda: bombs.zip_of_zeros(1000, 5000), "damaged"),
    "a ZIP of bzip2": (lambda: zipped({"a.jpg": bytes(10**6)}, zipfile.ZIP_BZIP2), "packed in a way"),
    "a ZIP of a million files": (lambda: bombs.zip_of_empty_files(10**6), "more than 2,000 files"),
    "ZIPs within ZIPs": (lambda: bombs.nested_zip(100), "ZIP inside a ZIP"),
}
ROSTERS = {
    "a million rows": (lambda: b"A\n" * 10**6, "more than 20,000 lines"),
    "a million long rows": (lambda: b"Ada Lee\n" * 10**6, "larger than 2 MB"),
    "one line of 50 MB": (lambda: b"Ada," * 12_500_000, "larger than 10 MB"),
    "one line of names": (lambda: b"Ada," * 500_000, "far too long"),
    "one enormous cell": (lambda: b"a" * 2_000_000, "Line 1 is far too long"),
    "a workbook of a gigabyte": (lambda: bombs.zip_of_zeros(1000, 10**9, name="xl/workbook.xml"), TOO_MUCH),
    "a workbook that understates": (lambda: bombs.zip_of_zeros(1000, 5000, name="xl/workbook.xml"), "not an XLSX"),
    "millions of empty cells": (lambda: bombs.workbook_with(f"<row>{'<c/>' * 5_000_000}</row>"), TOO_MUCH),
    "a million styles": (lambda: bombs.workbook_with(styles=f"<styleSheet>{'<xf/>' * 10**6}</styleSheet>"), TOO_MUCH),
    "one long string in every cell": (bombs.workbook_of_one_long_string, TOO_MUCH),
    "one part as every sheet": (
        lambda: bombs.workbook_of_sheets(f"<row>{'<c/>' * 10_000}</row>" * 50, 99, True),
        TOO_MUCH,
    ),
    "many sheets of a million rows": (lambda: bombs.workbook_of_sheets('<row r="1048576"/>', 99, False), TOO_MUCH),
    "many empty sheets": (lambda: bombs.workbook_of_sheets("", 99, False), "no students' names"),
    "nested entities": (lambda: bombs.workbook_with(before=f'<!DOCTYPE a [<!ENTITY e0 "a">{LAUGHS}]>'), TOO_MUCH),
    "a cell in the last row": (
        lambda: bombs.workbook_with(bombs.row_of(1, "A1", "Ada") + bombs.row_of(1048576, "B1048576", "Ben")),
        "something in row 1,048,576",
    ),
    "formatting down to the last row": (
        lambda: bombs.workbook_with(bombs.row_of(1, "A1", "Ada") + '<row r="1048576"><c r="A1048576"/></row>'),
        "1 students",
    ),
    "a cell in the last column": (
        lambda: bombs.workbook_with(bombs.row_of(1, "A1", "Ada") + bombs.row_of(19_000, "XFD19000", "x")),
        "1 students",
    ),
    "a OneRoster of a gigabyte": (lambda: bombs.zip_of_zeros(1000, 10**9, name="users.csv"), "more than 30 MB"),
    "a OneRoster of one line": (lambda: oneroster(classes="ab," * 9_000_000), "far too long"),
    "a OneRoster of wide rows": (lambda: oneroster(classes=("ab," * 100 + "\n") * 90_000), "2,000,000 cells"),
    "a school of 5,000": (lambda: bombs.school_of(5000, 15), "25 students"),
}


@pytest.fixture
def results(tmp_path):
    for suffix, cases in ((".upload", UPLOADS), (".roster", ROSTERS)):
        for name, (make, _) in cases.items():
            (tmp_path / f"{name}{suffix}").write_bytes(make())
    output = subprocess.check_output([sys.executable, "-m", "tests.limits.capped", tmp_path], text=True)
    return dict(map(json.loads, output.splitlines()))


def test_a_large_transparent_picture_is_shrunk_whole_upright_and_on_white():
    large, exif = Image.new("RGBA", (3501, 301)), Image.Exif()
    large.paste("black", (0, 0, 1750, 150))
    exif[ORIENTATION] = 6
    photo = open_page(saved(large, "PNG", exif=exif))
    assert (photo.shape, quarters(photo)) == ((1751, 151, 3), [1, 0, 1, 1])


def test_a_huge_webp_is_refused_for_its_size():
    with pytest.raises(UnreadableFile, match="110 megapixels"):
        open_page(io.BytesIO(bombs.picture_claiming("WEBP", 12_000)))


def test_each_is_refused_or_read_within_the_caps(results):
    expected = {name: words for name, (_, words) in (UPLOADS | ROSTERS).items()}
    said = {name: results.get(name, "Its process died.") for name in expected}
    assert {name: said[name] for name, words in expected.items() if words not in said[name]} == {}
