"""From an uploaded file to upright pictures of its pages. The type always comes from the content."""

from __future__ import annotations

import io
import struct
import threading
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import PurePosixPath
from typing import IO, TYPE_CHECKING, NamedTuple, TypeAlias

from recognition.pages.formats import Format, identify, refusal
from recognition.zips import ZIP_ERRORS, Crowded, open_zip, read_member

if TYPE_CHECKING:
    import numpy as np
    from PIL.Image import Image
    from pypdfium2 import PdfDocument, PdfPage

# Height × width × RGB, uint8.
Photo: TypeAlias = "np.ndarray"

MAX_JPEG_PIXELS = 210_000_000  # A JPEG is decoded straight to a smaller size; other pictures are held whole first.
MAX_PIXELS = 110_000_000
MAX_SIDE = 65_535  # Each row costs memory, however narrow it is.
MAX_PAGES = 500
MAX_ZIP_FILES = 2_000
MAX_ZIP_BYTES = 4_000_000_000
MAX_MEMBER_BYTES = 300_000_000
MAX_SWELLING = 50  # Times its own size that a large ZIP may unpack to. Photos and PDFs hardly shrink at all.

# The longer side that reading needs: 150 dpi on a page that fills the picture.
READING_SIDE = 1750
BAND_ROWS = 64

DAMAGED = "This file is damaged or was cut short. Save or send it again."
LOCKED = "This file is password-protected. Save a copy without the password."
CROWDED = f"This ZIP holds more than {MAX_ZIP_FILES:,} files. Send them in smaller batches."

_pdfium_lock = threading.Lock()


class UnreadableFile(Exception):
    """The message is the cause, in a teacher's words."""


class Member(NamedTuple):
    """A file from a ZIP: its bytes, or the reason why there are none."""

    name: str
    data: bytes
    problem: str


def is_archive(file: IO[bytes]) -> bool:
    return identify(file) is Format.ZIP


def unpack(file: IO[bytes]) -> Iterator[Member]:
    """The files in a ZIP, one at a time. Raises UnreadableFile, before any is given, if the ZIP as a whole is bad."""
    try:
        archive = open_zip(file)
    except Crowded as error:
        raise UnreadableFile(CROWDED) from error
    except (*ZIP_ERRORS, NotImplementedError) as error:
        raise UnreadableFile(DAMAGED) from error
    with archive:
        entries = [entry for entry in archive.infolist() if not _is_litter(entry.filename)]
        if not entries:
            raise UnreadableFile("This ZIP has no files in it.")
        if len(entries) > MAX_ZIP_FILES:
            raise UnreadableFile(CROWDED)
        if (unpacked := sum(entry.file_size for entry in entries)) > MAX_ZIP_BYTES:
            raise UnreadableFile(f"This ZIP unpacks to more than {MAX_ZIP_BYTES // 10**9} GB. Send smaller batches.")
        if unpacked > max(MAX_MEMBER_BYTES, MAX_SWELLING * file.seek(0, io.SEEK_END)):
            raise UnreadableFile(f"This ZIP unpacks to over {MAX_SWELLING} times its size. Upload its files unzipped.")
        for entry in entries:
            try:
                yield Member(entry.filename, _extract(archive, entry), "")
            except UnreadableFile as problem:
                yield Member(entry.filename, b"", str(problem))


def count_pages(file: IO[bytes]) -> int:
    kind = _page_format(file)
    if kind is Format.PDF:
        with _pdf(file) as pdf:
            count = len(pdf)
    else:
        with _picture(file, kind) as picture:
            count = _tiff_pages(picture) if kind is Format.TIFF else 1
    if count > MAX_PAGES:
        raise UnreadableFile(f"This file has more than {MAX_PAGES} pages. Split it into smaller files.")
    return count


def open_page(file: IO[bytes], index: int = 0) -> Photo:
    import numpy as np

    kind = _page_format(file)
    if kind is Format.PDF:
        with _pdf(file) as pdf, closing(pdf[index]) as page:
            _check_pictures_on(page)
            scale = 1.25 * READING_SIDE / max(*page.get_size(), 1)
            with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
                return bitmap.to_numpy()[..., :3].copy()
    with _picture(file, kind) as picture:
        if kind is Format.TIFF:
            picture.seek(index)
            _check_size(picture.size, kind)
        return np.asarray(_for_reading(picture))


def _is_litter(name: str) -> bool:
    path = PurePosixPath(name.replace("\\", "/"))
    return (
        name.endswith(("/", "\\"))
        or "__MACOSX" in path.parts
        or path.name.startswith("._")
        or path.name.lower() in {".ds_store", "thumbs.db", "desktop.ini"}
    )


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise UnreadableFile(LOCKED)
    if entry.file_size > MAX_MEMBER_BYTES:
        raise UnreadableFile(f"This file is larger than {MAX_MEMBER_BYTES // 10**6} MB. Split it into smaller files.")
    try:
        data = read_member(archive, entry)
    except NotImplementedError as error:
        raise UnreadableFile("This file is packed in a way that Penmark can't open. Upload it unzipped.") from error
    except ZIP_ERRORS as error:
        raise UnreadableFile(DAMAGED) from error
    if is_archive(io.BytesIO(data)):
        raise UnreadableFile("This is a ZIP inside a ZIP. Upload it on its own.")
    return data


def _page_format(file: IO[bytes]) -> Format:
    kind = identify(file)
    if kind is None:
        raise UnreadableFile(refusal(file))
    if kind is Format.ZIP:
        raise UnreadableFile("This is a ZIP, not a photo. Unzip it first.")
    return kind


@contextmanager
def _pdf(file: IO[bytes]) -> Iterator[PdfDocument]:
    """PDFium is not thread-safe, so whatever is opened must also be closed inside this block."""
    import pypdfium2

    with _pdfium_lock:
        try:
            with closing(pypdfium2.PdfDocument(file)) as pdf:
                yield pdf
        except pypdfium2.PdfiumError as error:
            locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
            raise UnreadableFile(LOCKED if locked else DAMAGED) from error


@contextmanager
def _picture(file: IO[bytes], kind: Format) -> Iterator[Image]:
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS  # Pillow's own limit is less than a phone takes.
    if kind is Format.HEIF:
        import pi_heif

        pi_heif.register_heif_opener()
    try:
        with Image.open(file, formats=[kind.name]) as picture:
            _check_size(picture.size, kind)
            yield picture
    except Image.DecompressionBombError as error:
        raise _too_large(kind) from error
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError, TypeError, LookupError, struct.error) as error:
        raise UnreadableFile(DAMAGED) from error


def _check_pictures_on(page: PdfPage) -> None:
    """A page is drawn at one size, however large it is, but every pixel of the pictures on it is decoded."""
    import pypdfium2

    for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        _check_size(picture.get_px_size(), Format.PDF)


def _check_size(size: tuple[int, int], kind: Format) -> None:
    if size[0] * size[1] > _pixel_limit(kind):
        raise _too_large(kind)
    if max(size) > MAX_SIDE:
        raise UnreadableFile(f"This picture is more than {MAX_SIDE:,} pixels long. Save each page on its own.")


def _pixel_limit(kind: Format) -> int:
    return MAX_JPEG_PIXELS if kind in (Format.JPEG, Format.PDF) else MAX_PIXELS


def _too_large(kind: Format) -> UnreadableFile:
    return UnreadableFile(f"This picture has more than {_pixel_limit(kind) // 10**6} megapixels. Save it smaller.")


def _tiff_pages(picture: Image) -> int:
    """Counts no further than one past the limit."""
    for count in range(1, MAX_PAGES + 1):
        try:
            picture.seek(count)
        except EOFError:
            return count
    return MAX_PAGES + 1


def _for_reading(picture: Image) -> Image:
    """Upright RGB on white, shrunk by the largest whole factor that leaves READING_SIDE."""
    from PIL import ImageOps

    shrink = max(picture.size) / READING_SIDE
    if shrink >= 2:
        picture.draft(None, (max(1, int(picture.width / shrink)), max(1, int(picture.height / shrink))))
    picture.load()
    factor = max(max(picture.size) // READING_SIDE, 1)
    if picture.mode in ("L", "RGB") and "transparency" not in picture.info:
        picture = picture.reduce(factor) if factor > 1 else picture
    else:
        picture = _reduced_in_bands(picture, factor)
    ImageOps.exif_transpose(picture, in_place=True)
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def _reduced_in_bands(picture: Image, factor: int) -> Image:
    """Changing a picture's mode copies it, and a whole copy of a large one would double the memory or worse."""
    from PIL import Image

    small = Image.new("RGB", (-(-picture.width // factor), -(-picture.height // factor)), "white")
    small.info = {key: value for key, value in picture.info.items() if key != "transparency"}
    for top in range(0, picture.height, BAND_ROWS * factor):
        band = picture.crop((0, top, picture.width, min(top + BAND_ROWS * factor, picture.height)))
        if band.mode.startswith("I"):
            band = band.convert("I").point(lambda level: level / 257).convert("L")
        else:
            band = band.convert("RGBA" if band.has_transparency_data else "L" if band.mode == "1" else "RGB")
        band = band.reduce(factor)
        small.paste(band, (0, top // factor), band if band.mode == "RGBA" else None)
    return small
