import contextlib
import io
import re
import struct
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from recognition.pages import files
from recognition.pages.files import Member, UnreadableFile, count_pages, is_archive, open_page, unpack

ORIENTATION = 0x0112


def picture(size=(120, 160)):
    """White, with a black top left quarter."""
    image = Image.new("RGB", size, "white")
    image.paste("black", (0, 0, size[0] // 2, size[1] // 2))
    return image


def saved(image, kind, **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.save(file, kind, **options)
    return file


def quarters(photo):
    height, width, _ = photo.shape
    return [round(photo[height * y // 4, width * x // 4].mean() / 255, 1) for y in (1, 3) for x in (1, 3)]


def pdf(pages, **options):
    """Each page is a tenth lighter than the last."""
    canvas = Canvas(io.BytesIO(), pagesize=(100, 500), **options)
    for page in range(pages):
        canvas.setFillGray(page % 10 / 10)
        canvas.rect(0, 0, 100, 500, fill=1)
        canvas.showPage()
    return io.BytesIO(canvas.getpdfdata())


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file


KINDS = ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF", "GIF", "BMP", "PDF"]
GOOD = {kind: saved(picture(), kind).getvalue() for kind in KINDS}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_file_gives_its_picture(kind):
    file = io.BytesIO(GOOD[kind])
    assert (is_archive(file), count_pages(file), quarters(open_page(file))) == (False, 1, [0, 1, 1, 1])


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
@pytest.mark.parametrize(("height", "decoded"), [(160, 160), (3600, 1800)])
def test_a_phone_held_sideways_gives_an_upright_picture(kind, height, decoded):
    sideways = picture((120, height)).transpose(Image.Transpose.ROTATE_90)
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    photo = open_page(saved(sideways, kind, exif=exif.tobytes()))
    assert (photo.shape, quarters(photo)) == ((decoded, 120 * decoded // height, 3), [0, 1, 1, 1])


@pytest.mark.parametrize(
    ("mode", "kind"), [("1", "TIFF"), ("L", "JPEG"), ("P", "PNG"), ("CMYK", "JPEG"), ("CMYK", "TIFF"), ("LA", "PNG")]
)
def test_any_colour_mode_looks_the_same(mode, kind):
    assert quarters(open_page(saved(picture().convert(mode), kind))) == [0, 1, 1, 1]


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bit_greys_keep_their_shade(kind):
    assert open_page(saved(Image.fromarray(np.full((9, 9), 100 * 257, np.uint16)), kind)).mean() == 100


def test_a_transparent_background_is_white_paper():
    ink = Image.new("RGBA", (120, 160), (0, 0, 0, 0))
    ink.paste((0, 0, 0, 255), (0, 0, 60, 80))
    assert quarters(open_page(saved(ink, "PNG"))) == [0, 1, 1, 1]


def test_a_phones_extra_frames_are_not_pages():
    file = saved(picture(), "MPO", save_all=True, append_images=[Image.new("RGB", (30, 40))])
    assert (count_pages(file), quarters(open_page(file))) == (1, [0, 1, 1, 1])


def test_every_page_of_a_scan_can_be_opened():
    shades = [Image.new("L", (50, 70), shade) for shade in (10, 120, 240)]
    file = saved(shades[0], "TIFF", save_all=True, append_images=shades[1:])
    assert [open_page(file, index).mean() for index in range(count_pages(file))] == [10, 120, 240]


def test_pdf_pages_can_be_opened_from_many_threads():
    data = pdf(10).getvalue()
    with ThreadPoolExecutor(5) as pool:
        shades = pool.map(lambda index: quarters(open_page(io.BytesIO(data), index))[0], range(10))
    assert list(shades) == [index / 10 for index in range(10)]


def test_a_108_megapixel_photo_is_decoded_only_as_large_as_reading_needs():
    huge = Image.new("L", (9000, 12000), 255)
    huge.paste(0, (0, 0, 4500, 6000))
    photo = open_page(saved(huge, "JPEG"))
    assert (photo.shape, quarters(photo)) == ((3000, 2250, 3), [0, 1, 1, 1])


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + GOOD["PNG"][24:29]
    return GOOD["PNG"][:12] + header + struct.pack(">I", zlib.crc32(header)) + GOOD["PNG"][33:]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"because, friend", "not a photo"),
        (b"\x00\x00\x00\x14ftypqt  " + bytes(50), "video"),
        (b"Rar!\x1a\x07", "archive"),
        (zipped({"word/document.xml": "", "word/media/image1.png": GOOD["PNG"]}).getvalue(), "Word document"),
        (pdf(1, encrypt="secret").getvalue(), "password"),
        (pdf(501).getvalue(), "more than 500 pages"),
        (png_claiming(11_000, 11_000), "110 megapixels"),
        (png_claiming(40_000, 40_000), "110 megapixels"),
        *((GOOD[kind][: len(GOOD[kind]) * 2 // 3], "damaged") for kind in KINDS),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    file = io.BytesIO(data)
    assert not is_archive(file)
    with pytest.raises(UnreadableFile, match=cause):
        open_page(file, count_pages(file) - 1)


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(KINDS), st.integers(0, 400), st.binary(min_size=1, max_size=4))
def test_damage_anywhere_gives_a_picture_or_a_message(kind, at, garbage):
    file = io.BytesIO(GOOD[kind][:at] + garbage + GOOD[kind][at + len(garbage) :])
    with contextlib.suppress(UnreadableFile):
        photo = open_page(file, count_pages(file) - 1)
        assert (photo.dtype, photo.shape[2]) == (np.uint8, 3)


def test_a_zip_gives_everything_but_system_litter():
    litter = dict.fromkeys(["3B/", "3B/.DS_Store", "__MACOSX/3B/._Zoë.jpg", "3B/Thumbs.db"], b"x")
    file = zipped({**litter, "3B/Zoë.jpg": GOOD["JPEG"], "notes.txt": b"hello"})
    assert is_archive(file)
    assert list(unpack(file)) == [Member("3B/Zoë.jpg", GOOD["JPEG"], ""), Member("notes.txt", b"hello", "")]


def test_bad_members_of_a_zip_are_named_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(files, "MAX_MEMBER_BYTES", 200)
    members = {"locked": b"a", "torn": b"whole", "inner": zipped({"a": b"a"}).getvalue(), "big": bytes(201), "ok": b"b"}
    data = bytearray(zipped(members).getvalue().replace(b"whole", b"holes"))
    data[data.rindex(b"locked") - 38] |= 1  # The flag for encryption, in the ZIP's directory.
    *bad, good = unpack(io.BytesIO(data))
    assert good == Member("ok", b"b", "")
    for member, cause in zip(bad, ["password", "damaged", "ZIP inside", "larger than"], strict=True):
        assert cause in member.problem


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({}).getvalue(), "no files"),
        (zipped({"a.jpg": GOOD["JPEG"]}).getvalue()[:500], "cut short"),
        (zipped(dict.fromkeys(map(str, range(2001)), b"")).getvalue(), "more than 2,000 files"),
    ],
    ids=["empty", "cut short", "too many"],
)
def test_a_bad_zip_is_refused_before_anything_is_unpacked(data, cause):
    assert is_archive(io.BytesIO(data))
    with pytest.raises(UnreadableFile, match=cause):
        next(unpack(io.BytesIO(data)))


def test_a_zip_with_an_enormous_list_of_names_is_refused_before_the_list_is_read(monkeypatch):
    with zipfile.ZipFile(crowded := io.BytesIO(), "w") as archive:
        for number in range(60):
            archive.writestr(f"{number}{'x' * 60_000}.jpg", b"")
    monkeypatch.setattr(zipfile, "ZipInfo", None)
    with pytest.raises(files.UnreadableFile, match=re.escape(files.CROWDED)):
        next(files.unpack(crowded))
