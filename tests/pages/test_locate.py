from dataclasses import replace

import cv2
import numpy as np
import pytest
import zxingcpp
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.photo_conditions import without_marker
from recognition.pages.cutting import cut_answers
from recognition.pages.layout import marker_set
from recognition.pages.locate import PageNotFound, Search, preview
from recognition.training.photos import Shot
from tests.pages.homework import (
    OTHER_TOKEN,
    PENCIL,
    TOKEN,
    WORDS,
    doubted,
    opened,
    photo_of,
    reader,
    region,
    sheet,
    spelling_test,
    texts,
)
from worksheets.paper.content import Paper
from worksheets.paper.sheets import plan

# One sheet in 250 has the same markers as a given other.
TWIN_TOKEN = next(token for n in range(9999) if marker_set(token := f"TWIN{n:012}") == marker_set(TOKEN))


def on_desk(*placed):
    """Pages laid down in order, each at so many millimetres across and down."""
    desk = np.full((max(y for *_, y in placed) * 6 + 1900, max(x for _, x, _ in placed) * 6 + 1400, 3), 90, np.uint8)
    for page, x, y in placed:
        desk[50 + 6 * y :, 50 + 6 * x :][: page.shape[0], : page.shape[1]] = page
    return desk


def without_qr(page):
    region(page, 158, 15, 183, 29)[:] = 255
    return page


@pytest.mark.parametrize("paper", Paper)
@pytest.mark.parametrize("turns", range(4))
def test_a_page_is_known_and_set_upright_whichever_way_it_lies(paper, turns):
    blank = sheet(paper=paper)
    photo = np.ascontiguousarray(np.rot90(blank.page, turns))
    assert Search(photo).token() == TOKEN
    shown = opened(Search(photo).flatten(blank.layout).jpeg())
    assert np.abs(shown[:1600, :1200].astype(int) - blank.page[:1600, :1200] * (245 / 255)).mean() < 2.5


@settings(max_examples=12)
@given(st.from_regex("[A-Z0-9]{16}", fullmatch=True))
def test_any_token_is_read_back(token):
    assert Search(sheet((), spelling_test(1), token).page).token() == token


@pytest.mark.parametrize("corner", range(4))
def test_a_curled_page_with_a_corner_torn_off_is_still_read(corner):
    homework = without_marker(sheet(), corner)
    photo = photo_of(homework, homework.filled(PENCIL), Shot(tilt=0.08, curl=3))
    assert Search(photo).token() == TOKEN
    assert texts(cut_answers(Search(photo).flatten(homework.layout), reader())) == WORDS


def test_a_page_whose_qr_code_is_spoilt_is_read_once_the_teacher_names_it():
    homework = sheet()
    photo = photo_of(homework, without_qr(homework.filled(PENCIL)))
    assert Search(photo).token() is None
    assert texts(cut_answers(Search(photo).flatten(homework.layout), reader())) == WORDS
    assert Search(photo).marker_set == marker_set(TOKEN)


def test_other_qr_codes_are_ignored():
    code = zxingcpp.create_barcode(TOKEN, zxingcpp.BarcodeFormat.QRCode)
    picture = cv2.cvtColor(np.array(zxingcpp.write_barcode_to_image(code, scale=6)), cv2.COLOR_GRAY2RGB)
    assert Search(picture).token() is None
    assert Search(on_desk((sheet().page, 0, 0), (picture, 90, 100))).token() == TOKEN


@pytest.mark.parametrize("second", [OTHER_TOKEN, TWIN_TOKEN, TOKEN])
def test_two_sheets_in_one_photo_are_refused_rather_than_one_being_lost(second):
    desk = on_desk((sheet().page, 0, 0), (sheet(token=second).page, 220, 5))
    with pytest.raises(PageNotFound, match="more than one sheet"):
        Search(desk).token()
    with pytest.raises(PageNotFound, match="more than one sheet"):
        Search(desk).flatten(sheet().layout)


@pytest.mark.parametrize("under", [OTHER_TOKEN, TWIN_TOKEN])
@pytest.mark.parametrize(("offset", "torn"), [((0, 38), 0), ((26, 0), 0), ((30, 40), 2)])
def test_the_sheet_underneath_lends_neither_its_corners_nor_its_name(under, offset, torn):
    homework = without_marker(sheet(), torn)
    below, page = (sheet(token=under).page, 0, 0), homework.filled(PENCIL)
    pile = on_desk(below, (page, *offset))
    assert Search(pile).token() == (None if under == TWIN_TOKEN else TOKEN)
    crops = cut_answers(Search(pile).flatten(homework.layout), reader())
    assert (texts(crops), doubted(crops)) == (WORDS, [])
    assert Search(on_desk(below, (without_qr(page), *offset))).token() is None


@pytest.mark.parametrize(
    "other", [spelling_test(10), spelling_test(4), spelling_test(24), spelling_test(16, "the ___ sat")]
)
def test_another_worksheets_layout_is_refused(other):
    homework = sheet()
    with pytest.raises(PageNotFound, match="right worksheet"):
        Search(photo_of(homework, homework.filled(PENCIL))).flatten(plan(other, Paper.A4)[0])


def test_a_photo_of_half_a_page_says_whose_it_is_and_what_is_missing():
    blank = sheet()
    assert Search(blank.page[:1000]).token() == TOKEN
    with pytest.raises(PageNotFound, match="all four black squares"):
        Search(blank.page[:1000]).flatten(blank.layout)


@pytest.mark.parametrize("size", [(1, 1), (3, 3000), (900, 700)])
def test_a_picture_with_no_sheet_says_so_and_can_be_shown(size):
    photo = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    assert Search(photo).token() is None
    with pytest.raises(PageNotFound, match="No Penmark sheet"):
        Search(photo).flatten(sheet().layout)
    assert max(opened(preview(photo)).shape[:2]) == min(max(size), 1800)


def test_the_preview_of_a_photo_is_clear_enough_to_read_its_code():
    homework = replace(sheet(), inks={})
    assert Search(opened(preview(photo_of(homework, homework.page)))).token() == TOKEN
