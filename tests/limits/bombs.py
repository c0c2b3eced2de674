"""Small files that would cost a great deal to open in full."""

import io
import struct
import zipfile
import zlib

import pypdfium2
from PIL import Image

from tests.exchange.files import oneroster, workbook, zipped
from tests.pages.test_files import GOOD, png_claiming, saved

SHEET = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">{}</worksheet>'


def patched(data, after, skip, new):
    at = data.index(after) + len(after) + skip
    return data[:at] + new + data[at + len(new) :]


def picture_claiming(kind, side):
    """A real picture whose header gives another size."""
    data = GOOD[kind]
    if kind == "PNG":
        return png_claiming(side, side)
    if kind == "TIFF":
        for tag in (256, 257):
            data = patched(data, struct.pack("<HHI", tag, 4, 1), 0, struct.pack("<I", side))
        return data
    if kind == "WEBP":
        data = saved(Image.new("RGB", (8, 8)), kind, lossless=True).getvalue()
        return patched(data, b"VP8L", 5, struct.pack("<I", (side - 1) | (side - 1) << 14))
    if kind == "HEIF":
        data = saved(Image.new("RGB", (64, 64)), kind).getvalue()  # At this size it needs no cropping.
    after, skip, layout = {
        "JPEG": (b"\xff\xc0", 3, ">HH"),
        "GIF": (b"GIF", 3, "<HH"),
        "BMP": (b"BM", 16, "<II"),
        "AVIF": (b"ispe", 4, ">II"),
        "HEIF": (b"ispe", 4, ">II"),
    }[kind]
    return patched(data, after, skip, struct.pack(layout, side, side))


def blank_png(mode, side):
    return saved(Image.new(mode, (side, side)), "PNG", compress_level=1).getvalue()


def pdf_of(pages, side):
    document = pypdfium2.PdfDocument.new()
    for _ in range(pages):
        document.new_page(side, side)
    document.save(file := io.BytesIO())
    return file.getvalue()


def pdf_with_a_huge_picture():
    return GOOD["PDF"].replace(b"/Width 120\n/Height 160", b"/Width 60000\n/Height 60000")


def zip_of_zeros(megabytes, claimed, copies=1, name="a.jpg"):
    """Every entry points at the same packed zeros, and says that they are `claimed` bytes."""
    packer = zlib.compressobj(wbits=-15)
    packed = (packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH)) * megabytes + packer.flush()
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, packed)
        [entry] = archive.filelist
        entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, claimed
        archive.filelist *= copies
    return file.getvalue()


def zip_of_empty_files(count):
    data = zipped({"a": b""})
    start, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
    directory = data[start:end] * count
    return data[:start] + directory + patched(data[end:], b"PK\5\6", 8, struct.pack("<I", len(directory)))


def nested_zip(depth):
    return zipped({"inner.zip": nested_zip(depth - 1)} if depth else {"a.jpg": GOOD["JPEG"]})


def workbook_with(rows="", before="", **parts):
    with zipfile.ZipFile(io.BytesIO(workbook(["Name"]))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = before + SHEET.format(f'<dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData>')
    if "sharedStrings" in parts:
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
        members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(b"</Types>", listed.encode())
    return zipped(
        members | {"xl/worksheets/sheet1.xml": sheet} | {f"xl/{name}.xml": xml for name, xml in parts.items()}
    )


def row_of(number, cell, text):
    return f'<row r="{number}"><c r="{cell}" t="inlineStr"><is><t>{text}</t></is></c></row>'


def workbook_of_one_long_string():
    strings = SHEET.replace("worksheet", "sst").format(f"<si><t>{'a' * 30_000}</t></si>")
    row = "<row>" + '<c t="s"><v>0</v></c>' * 100 + "</row>"
    return workbook_with(row * 1000, sharedStrings=strings)


def workbook_of_sheets(rows, count, one_part):
    """Empty sheets with these rows, each stored by itself or all pointing at the first."""
    with zipfile.ZipFile(io.BytesIO(workbook_with(rows))) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    sheets, links = "", ""
    for at in range(2, count + 1):
        part = f"xl/worksheets/sheet{1 if one_part else at}.xml"
        members[part] = members["xl/worksheets/sheet1.xml"]
        sheets += f'<sheet xmlns:r="{kind}" name="{at}" sheetId="{at}" r:id="more{at}"/>'
        links += f'<Relationship Id="more{at}" Type="{kind}/worksheet" Target="/{part}"/>'
    for name, end, more in (
        ("workbook.xml", "</sheets>", sheets),
        ("_rels/workbook.xml.rels", "</Relationships>", links),
    ):
        members[f"xl/{name}"] = members[f"xl/{name}"].replace(end, more + end)
    return zipped(members)


def school_of(students, lessons):
    users = "".join(f"u{at},Ada,Lee,s{at}@example.org\n" for at in range(students))
    classes = range(students * lessons // 25)
    enrolments = (f"e{at},c{at // 25},u{at % students},student\n" for at in range(students * lessons))
    return oneroster(
        users="sourcedId,givenName,familyName,email\n" + users,
        classes="sourcedId,title\n" + "".join(f"c{at},{at}\n" for at in classes),
        enrollments="sourcedId,classSourcedId,userSourcedId,role\n" + "".join(enrolments),
    )
