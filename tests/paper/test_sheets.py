import json
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.class_photos import printed_pages
from recognition.pages.cutting import cut_answers
from recognition.pages.layout import MARKER_SETS, Box, Layout, marker_set
from recognition.pages.locate import Search
from recognition.pages.markers import find_markers
from recognition.reader.rules import Kind
from tests.pages.homework import TOKEN, WORDS, reader, spelling_test
from worksheets.paper.answer_copy import render_answer_copy
from worksheets.paper.content import Content, Copy, Item, Paper, Stamp
from worksheets.paper.sheets import plan, render_sheets


def printed(content, paper=Paper.A4, name="Sam"):
    return render_sheets(content, paper, [Copy(name, "Year 3", [Stamp(TOKEN, "K7M-4QX")] * len(plan(content, paper)))])


def page_texts(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


@pytest.mark.parametrize("paper", Paper)
def test_twenty_words_fit_one_page_with_room_to_write(paper):
    (layout,) = plan(replace(spelling_test(), instructions="Listen carefully. " * 16), paper)
    assert [area.question for area in layout.answers] == list(range(20))
    assert all(area.box.right - area.box.left >= 70 and area.box.bottom - area.box.top >= 18 for area in layout.answers)


@pytest.mark.parametrize(("paper", "millimetres"), [(Paper.A4, 12.9), (Paper.LETTER, 11.2)])
def test_twenty_prompts_fit_one_page_and_leave_its_spare_room_for_writing(paper, millimetres):
    (layout,) = plan(spelling_test(prompt="The ___ rode away."), paper)
    assert min(area.rules[0].y - area.box.top for area in layout.answers) >= millimetres


def test_each_page_names_its_student_and_carries_its_own_stamp():
    content = replace(spelling_test(30), language="fr", title="Dictée <b>4</b> & co")
    copies = [
        Copy(name, "CE2", [Stamp(f"STUDENT{student}PAGE000{page}", f"AB{student}-CD{page}") for page in (1, 2)])
        for student, name in enumerate(["Zoë O’Brien", "王小明"])
    ]
    pdf = render_sheets(content, Paper.LETTER, copies)
    assert [Search(page).token() for page in printed_pages(pdf, 100)] == [
        s.token for copy in copies for s in copy.stamps
    ]
    first, *_, last = page_texts(pdf)
    assert all(part in first for part in ("Dictée <b>4</b> & co", "Zoë O’Brien", "CE2", "AB0-CD1", "Page 1 sur 2"))
    assert all(part in last for part in ("王小明", "Nom", "AB1-CD2", "Page 2 sur 2"))


def test_every_set_of_markers_is_found_the_right_way_up():
    tokens = {marker_set(token := f"{n:016}"): token for n in range(5000)}
    pdf = render_sheets(spelling_test(1), Paper.A4, [Copy("", "", [Stamp(token, "")]) for token in tokens.values()])
    assert len(tokens) == MARKER_SETS
    for number, page in zip(tokens, printed_pages(pdf, 72), strict=True):
        markers = sorted(find_markers(page[..., 0].copy()), key=lambda marker: marker.corner)
        assert [(marker.set, marker.corner) for marker in markers] == [(number, corner) for corner in range(4)]
        assert all((marker.points[0] < marker.centre).all() for marker in markers)


def test_a_sheet_gives_away_neither_a_key_nor_its_length():
    def look(key, gap):
        items = [Item(1, 1, Kind.SPELLING, f"I saw a {gap} today.", (key,), 1), *spelling_test().items[2:]]
        pdf = printed(Content("Week 4", "", "en", items))
        assert not any(word in "".join(page_texts(pdf)) for word in (key, *WORDS))
        return np.array(list(printed_pages(pdf, 60)))

    assert np.array_equal(look("cat", "___"), look("hippopotamus", "_" * 12))


def test_a_long_sentence_gets_enough_lines():
    content = Content("Dictation", "", "en", [Item(1, 1, Kind.SENTENCE, "", ("word " * 40,), 1)])
    assert sum(rule.right - rule.left for rule in plan(content, Paper.A4)[0].rules) >= 200 * 5


def texts(longest):
    pieces = st.sampled_from(["the ", "___ ", "W" * 25, "ǚ", "Ệ", "苹果，", "الله ", "क्षत्रिय ", "น้ำ", "gjy ", "\n"])
    return st.lists(pieces, max_size=longest // 3).map(lambda parts: "".join(parts)[:longest])


ITEMS = st.tuples(st.sampled_from(Kind), texts(300), st.sampled_from([3, 12, 30, 200]))


@settings(max_examples=20)
@given(st.lists(ITEMS, min_size=1, max_size=12), texts(100), texts(300), texts(80), st.sampled_from(Paper))
def test_any_worksheet_prints_within_its_margins_and_scans_as_blank(questions, title, instructions, name, paper):
    items = [Item(n, 89 + n, kind, prompt, ("x" * size,), 1) for n, (kind, prompt, size) in enumerate(questions)]
    content = Content(title, instructions, "en", items)
    layouts = plan(content, paper)
    assert [area.question for layout in layouts for area in layout.answers] == list(range(len(items)))
    for layout in layouts:
        assert Layout.from_dict(json.loads(json.dumps(layout.as_dict()))) == layout
        assert not any(a.box.grown(-0.1).overlaps(b.box) for a, b in combinations(layout.answers, 2))

    page = next(printed_pages(printed(content, paper, name), 127))
    assert Search(page).token() == TOKEN
    assert not any(crop.lines or crop.doubtful for crop in cut_answers(Search(page).flatten(layouts[0]), reader()))
    page[Box(0, 0, *paper.size).grown(-10).pixels(5)] = 255
    assert page.min() == 255


def test_a_hundred_questions_run_over_several_pages_in_order():
    layouts = plan(spelling_test(100), Paper.A4)
    assert [len(layout.answers) for layout in layouts] == [26, 26, 26, 22]
    assert [area.question for layout in layouts for area in layout.answers] == list(range(100))


def test_the_teachers_copy_has_every_prompt_and_answer():
    items = [Item(n, n, Kind.VOCABULARY, f"prompt {n}:", (f"key{n}x", f"other{n}x"), 2) for n in range(1, 101)]
    text = "".join(page_texts(render_answer_copy(Content("Week 4", "", "en", items), Paper.LETTER)))
    assert all(part in text for item in items for part in (item.prompt, *item.answers))
    assert "100 questions · 200 points" in text


def test_printing_loads_nothing_heavy_into_the_web_process():
    code = "import sys, worksheets.paper.answer_copy, recognition.pages.files; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"cv2", "torch", "onnxruntime", "django", "pypdfium2"} & set(loaded)
