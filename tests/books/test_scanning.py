import cv2
import numpy as np
import pytest

from benchmarks.real_scans import real_scans, score_page, texts_of
from recognition.books.scanning import BlankPage, scan
from recognition.pages.files import open_page
from recognition.pages.locate import PageNotFound
from recognition.reader.rules import Kind
from recognition.training.books import MARGIN, PER_MM, RED, TOP, Copybook, Ruling, Stationery
from recognition.training.pen import cross_out
from tests.books.homework import HAND, NUMBERED, WORDS, page_of, photo_of, read


@pytest.fixture
def book():
    return Copybook(Stationery(), np.random.default_rng(0), pen=(85, 85, 90))


def ink(text):
    return HAND.write(text, np.random.default_rng(1))


@pytest.mark.parametrize(("ruling", "turns"), [(ruling, turns) for turns, ruling in enumerate(Ruling)])
def test_any_paper_is_read_any_way_up(reader, ruling, turns):
    photo = photo_of(page_of(["Name: Sam", *NUMBERED], Stationery(ruling)), turn=20, curl=4)
    found = scan(np.ascontiguousarray(np.rot90(photo, turns)), reader)
    assert [(line.number, line.text.lower()) for line in found.lines[1:]] == list(enumerate(WORDS, 1))
    height, width = cv2.imdecode(np.frombuffer(found.jpeg(), np.uint8), cv2.IMREAD_COLOR).shape[:2]
    assert height > width
    assert found.lines[1].box.bottom == pytest.approx((TOP + 10) / 297, abs=0.03)


def test_a_page_that_fills_the_frame_under_a_hard_shadow_loses_nothing(reader):
    page = cv2.resize(page_of(NUMBERED), None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    page[350:] //= 2
    assert read(page, reader) == WORDS


def test_a_misspelling_is_read_as_written_and_a_bare_number_is_a_blank(reader):
    rows = [
        f"{left}\t{right}"
        for left, right in zip(["1) becuase", "2)", "3) rabbit", "4) people"], NUMBERED[4:], strict=True)
    ]
    assert read(photo_of(page_of(rows)), reader) == ["becuase", "", *WORDS[2:]]


@pytest.mark.parametrize("label", ["", "{}.  ", "{})  "])
def test_sums_are_not_taken_for_question_numbers(reader, label):
    sums = ["2", "4", "6", "8", "56", "3.5", "240", "39"]
    page = page_of([label.format(number) + each for number, each in enumerate(sums, 1)])
    assert read(photo_of(page), reader, sums, Kind.NUMBER) == sums


def test_a_sentence_that_wraps_does_not_upset_the_count(reader):
    rows = ["1. The dog ran across the", "busy road", "2. We went home", "3. My friend has a", "small horse"]
    keys = ["the dog ran across the busy road", "we went home", "my friend has a small horse"]
    assert read(photo_of(page_of(rows)), reader, keys, Kind.SENTENCE) == keys


def test_numbers_may_be_circled_in_the_margin(reader, book):
    for row, word in enumerate(WORDS):
        box = book.write(ink(str(row + 1)), row, 10)
        centre = round((box.left + box.right) / 2 * PER_MM), round((box.top + box.bottom) / 2 * PER_MM)
        cv2.circle(book.page, centre, 40, (85, 85, 90), 3, cv2.LINE_AA)
        book.write(ink(word * (row != 3)), row, MARGIN + 3)
    assert read(photo_of(book.page), reader) == [*WORDS[:3], "", *WORDS[4:]]


def test_the_teachers_red_is_never_the_childs_answer(reader, book):
    written = ["becos", "frend", "", *WORDS[3:]]
    for row, (word, key) in enumerate(zip(written, WORDS, strict=True)):
        box = book.write(ink(f"{row + 1}. {word}"), row, MARGIN + 3)
        book.correct(box, word == key)
        if word != key:
            book.write(ink(key), row, box.right + 6, pen=RED)
    assert read(photo_of(book.page), reader) == written


def test_a_child_who_writes_in_red_is_still_read(reader):
    assert read(photo_of(page_of(NUMBERED, pen=RED)), reader) == WORDS


def test_red_after_every_bare_number_is_read_but_goes_to_the_teacher(reader, book):
    book.write(ink("Name: Sam Jones"), 0, MARGIN + 3)
    for row, word in enumerate(WORDS, 1):
        book.write(ink(word), row, book.write(ink(f"{row}."), row, MARGIN + 3).right + 3, pen=RED)
    assert read(photo_of(book.page), reader) == ["?" + word for word in WORDS]


def test_purple_is_not_red(reader):
    assert read(photo_of(page_of(NUMBERED, pen=(150, 110, 180))), reader) == WORDS


def test_a_crossing_out_is_not_taken_for_a_ruled_line(reader, book):
    for row, word in enumerate(WORDS):
        x = MARGIN + 3
        if row == 2:
            x = book.write(cross_out(ink("rabit"), np.random.default_rng(2)), row, x).right + 3
        book.write(ink(word), row, x)
    assert read(photo_of(book.page), reader) == WORDS


def test_a_faint_answer_is_not_a_blank(reader, book):
    for row, word in enumerate(WORDS):
        book.write(ink(word), row, MARGIN + 3, pen=(205, 205, 205) if row == 2 else None)
    assert read(photo_of(book.page), reader)[2].startswith("?")


def test_an_answer_much_paler_than_its_number_is_not_a_blank(reader):
    book = Copybook(Stationery(Ruling.PLAIN), np.random.default_rng(0), pen=(20, 20, 20))
    for row, word in enumerate(WORDS):
        x = book.write(ink(f"{row + 1}."), row, MARGIN + 3).right + 3
        book.write(ink(word), row, x, pen=(200, 200, 200) if row == 2 else None)
    assert read(photo_of(book.page), reader) == [*WORDS[:2], "?rabbit", *WORDS[3:]]


@pytest.mark.parametrize("gap", [3, 12, 22])
def test_a_short_answer_is_not_taken_for_a_number_with_a_blank(reader, book, gap):
    words = ["MORE", "so", "rabbit", "is", "school", "GO", "night", "to"]
    for row, word in enumerate(words):
        x = MARGIN + 3 if row == 7 else book.write(ink(f"{row + 1}."), row, MARGIN + 3).right + gap
        book.write(ink(word), row, x)
    assert [text.lstrip("?") for text in read(photo_of(book.page), reader, words)] == [word.lower() for word in words]


@pytest.mark.parametrize(("streaks", "left"), [((6, 250), 200), ((300, 8), 200), ((6, 250), -60)])
def test_a_desk_as_light_as_the_paper_is_not_the_page(reader, streaks, left):
    page = cv2.resize(page_of(NUMBERED, Stationery(tint=(225, 222, 205))), (1130, 1600), interpolation=cv2.INTER_AREA)
    grain = cv2.resize(np.random.default_rng(0).normal(1, 0.12, streaks), (1500, 2000))
    photo = (grain[..., None] * (222, 218, 208)).clip(0, 255).astype(np.uint8)
    photo[200:1800, max(left, 0) : left + 1130] = page[:, max(-left, 0) :]
    assert read(photo, reader) == WORDS
    if left > 0:
        assert scan(photo, reader).picture.shape[:2] == pytest.approx((1600, 1130), rel=0.03)


def test_first_letters_at_the_edge_of_the_photo_are_not_a_spiral_binding(reader):
    words = ["come", "seed", "can", "sun", "cake", "sent", "cat", "soon", "cold", "same", "cup", "sea"]
    book = Copybook(Stationery(Ruling.PLAIN), np.random.default_rng(0), pen=(85, 85, 90))
    for row, word in enumerate(words):
        book.write(ink(word[1:]), row, book.write(ink(word[0]), row, MARGIN + 3).right)
    page = book.page[:, round((MARGIN + 2.8) * PER_MM) :]
    assert read(cv2.resize(page, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA), reader, words) == words


def test_dotted_paper_on_a_speckled_desk(reader):
    page = page_of(NUMBERED, Stationery(Ruling.PLAIN))
    for x, y in np.ndindex(42, 59):
        cv2.circle(page, (50 * x + 20, 50 * y + 20), 3, (150, 150, 150), cv2.FILLED)
    speckles = cv2.GaussianBlur(np.random.default_rng(0).integers(30, 256, (2000, 1500), np.uint8), (0, 0), 1)
    photo = cv2.cvtColor(speckles, cv2.COLOR_GRAY2RGB)
    photo[200:1800, 200:1330] = cv2.resize(page, (1130, 1600), interpolation=cv2.INTER_AREA)
    assert read(photo, reader) == WORDS


@pytest.mark.parametrize("ruling", Ruling)
def test_a_blank_page_is_called_blank(reader, ruling):
    with pytest.raises(BlankPage, match="Nothing is written"):
        scan(photo_of(Stationery(ruling).blank()), reader)


@pytest.mark.parametrize(
    ("photo", "cause"),
    [
        (lambda: photo_of(page_of(NUMBERED), blur=2), "too blurry"),
        (lambda: np.full((900, 1200, 3), (150, 105, 65), np.uint8), "No page"),
        (lambda: np.zeros((900, 1200, 3), np.uint8), "No page"),
        (lambda: np.full((90, 120, 3), 255, np.uint8), "too small"),
    ],
)
def test_a_photo_that_cannot_be_read_is_refused_with_the_cause(reader, photo, cause):
    with pytest.raises(PageNotFound, match=cause) as refusal:
        scan(photo(), reader)
    assert not isinstance(refusal.value, BlankPage)


def test_every_line_of_a_real_page_is_found(reader, shared):
    file, labels = real_scans()[3]
    with file.open("rb") as opened:
        score = score_page(texts_of(scan(open_page(opened), reader).lines), labels)
    assert score["found"] == score["lines"] == 27
    assert score["errors"] < 0.08 * score["chars"]
