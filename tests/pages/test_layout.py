"""The files in stored/ stand for sheets already handed out. Add to them for a new version, and never remake them."""

import json
from pathlib import Path

import pytest

from recognition.pages.cutting import cut_answers
from recognition.pages.layout import Layout
from recognition.pages.locate import Search
from tests.pages.homework import doubted, opened, reader, texts

STORED = Path(__file__).with_name("stored")
LAYOUT = json.loads((STORED / "layout-v1.json").read_text())


def test_a_sheet_printed_with_the_first_layout_still_scans():
    photo = opened((STORED / "sheet-v1.png").read_bytes())
    assert Search(photo).token() == "K7M4QX2A9BCDEF3H"
    crops = cut_answers(Search(photo).flatten(Layout.from_dict(LAYOUT)), reader())
    assert ([crop.question for crop in crops], doubted(crops)) == ([101, 102, 103, 104, 105], [])
    assert texts(crops) == ["becos", "garden", "", "42", "the happy dragon jumped over the house at night"]


def test_a_layout_from_a_later_release_is_refused_by_name():
    with pytest.raises(ValueError, match="newer Penmark"):
        Layout.from_dict(LAYOUT | {"version": 2})
