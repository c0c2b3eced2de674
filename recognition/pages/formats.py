"""Tells what a file is from its first bytes, and what to say when it is not a picture."""

import re
import zipfile
from enum import Enum
from typing import IO

from recognition.zips import open_zip


class Format(Enum):
    """Each value matches the start of such a file. Pictures are named as Pillow names them."""

    JPEG = rb"\xff\xd8\xff"
    PNG = rb"\x89PNG"
    WEBP = rb"RIFF....WEBP"
    TIFF = rb"II[*+]\x00|MM\x00[*+]"
    AVIF = rb"....ftyp(.{4}){0,6}avi[fs]"
    HEIF = rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)"
    GIF = rb"GIF8[79]a"
    BMP = rb"BM....\x00{4}"
    ZIP = rb"PK(\x03\x04|\x05\x06|\x07\x08)"
    PDF = rb".{0,1019}%PDF-"


TOO_BLURRY = "This photo is too blurry to read. Hold the camera still and take it again."
SAVE_AS_PDF = "Save it as a PDF, or upload the photos themselves."
OTHER_FILES = {
    rb"\Z": "This file is empty. Save or send it again.",
    rb"....(ftyp|moov|mdat|wide)|\x1aE\xdf\xa3|RIFF....AVI ": "This is a video or a recording. Upload a still photo.",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": f"This is a Word or other office document. {SAVE_AS_PDF}",
    rb"Rar!|7z\xbc\xaf|\x1f\x8b": "This is an archive that Penmark can't open. Upload a ZIP, or the photos themselves.",
}
# Office documents are ZIPs too, known by a file that they always hold.
DOCUMENTS = {
    "word/document.xml": "a Word document",
    "xl/workbook.xml": "an Excel workbook",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "META-INF/manifest.xml": "an OpenDocument file",
    "Index/Document.iwa": "a Pages, Numbers or Keynote document",
}


def identify(file: IO[bytes]) -> Format | None:
    """Leaves the file at its start."""
    head = _head(file)
    kind = next((kind for kind in Format if re.match(kind.value, head, re.DOTALL)), None)
    return None if kind is Format.ZIP and _document(file) else kind


def refusal(file: IO[bytes]) -> str:
    """What to tell a teacher about a file that `identify` does not know."""
    head = _head(file)
    for start, message in OTHER_FILES.items():
        if re.match(start, head, re.DOTALL):
            return message
    if document := _document(file):
        return f"This is {document}. {SAVE_AS_PDF}"
    return "This is not a photo or a scan. Upload JPEG, PNG, HEIC, WebP, TIFF or PDF files, or a ZIP of them."


def _head(file: IO[bytes]) -> bytes:
    file.seek(0)
    head = file.read(1024)
    file.seek(0)
    return head


def _document(file: IO[bytes]) -> str | None:
    try:
        with open_zip(file) as archive:
            return next((DOCUMENTS[name] for name in archive.namelist() if name in DOCUMENTS), None)
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        return None
    finally:
        file.seek(0)
