import numpy as np
import pytest
from PIL import Image

from recognition.evaluation.results import assess
from recognition.training.corpus import BadCorpus, load_corpus
from tests.evaluation.conftest import inked

BOX = '<TextLine HPOS="0" VPOS="0" WIDTH="100" HEIGHT="40" BASELINE="30">{}</TextLine>'
WORD = BOX.format('<String CONTENT="cat"/>')


def add_page(folder, name, lines, scan=None, width=200):
    for part in ("alto", "images"):
        (folder / part).mkdir(exist_ok=True)
    Image.fromarray(np.full((50, 200), 255, np.uint8) if scan is None else scan).save(folder / f"images/{name}.png")
    (folder / f"alto/{name}.xml").write_text(
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><sourceImageInformation>'
        f"<fileName>C:\\scans\\{name}.tif</fileName></sourceImageInformation></Description>"
        f'<Layout><Page WIDTH="{width}"><PrintSpace><TextBlock>{lines}</TextBlock></PrintSpace></Page></Layout></alto>'
    )


@pytest.mark.parametrize(("scale", "between"), [(1, " "), (3, ",")])
def test_a_sloping_line_is_cut_from_its_neighbour_and_made_level(tmp_path, reader, scale, between):
    ink = inked("the garden gate").image
    tall, wide = ink.shape
    scan = np.full((wide // 4 + 2 * tall, wide), 255, np.uint8)
    for x in range(wide):
        scan[x // 4 : x // 4 + tall, x] = ink[:, x]
        scan[x // 4 + tall + 8 :, x] = 0

    def points(*pairs):
        return " ".join(f"{x * scale}{between}{y * scale}" for x, y in pairs)

    outline = points((0, 0), (wide, wide / 4), (wide, wide / 4 + tall), (0, tall))
    line = f'<Shape><Polygon POINTS="{outline}"/></Shape><String CONTENT="the garden"/><SP/><String CONTENT="gate"/>'
    line = f'<TextLine BASELINE="{points((0, 40), (wide, wide / 4 + 40))}">{line}</TextLine>'
    add_page(tmp_path, "p", line, scan, wide * scale)

    (result,) = assess(reader, load_corpus(tmp_path))

    assert result.text == result.sample.text == "the garden gate"
    assert len(result.sample.image) <= tall + 2


def test_crossings_out_and_hyphens_are_labelled_and_empty_lines_skipped(tmp_path):
    struck = '<String CONTENT="un &gt;deux mots&lt; et &gt;&lt; mai"/><HYP CONTENT="¬"/>'
    add_page(tmp_path, "p", BOX.format('<String CONTENT=""/>') + BOX.format(struck))
    (tmp_path / "METS.xml").write_text("<mets/>")

    assert [(each.text, each.name) for each in load_corpus(tmp_path)] == [("un █ et █ mai-", "p.xml line 2")]


def test_pages_of_one_writer_stay_together(tmp_path):
    for name in ("text_0051_1", "text_0051_2", "text_0052"):
        add_page(tmp_path, name, WORD)
    assert [each.writer for each in load_corpus(tmp_path)] == ["text_0051", "text_0051", "text_0052"]

    (tmp_path / "writers.csv").write_text("page,writer,split\ntext_0051_1,a,dev\ntext_0051_2,b,train\ntext_0052,a,dev")
    assert [each.sheet for each in load_corpus(tmp_path, "dev")] == ["text_0051_1", "text_0052"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("<TextLine>", "can't be read as XML"),
        ('<TextLine><String CONTENT="cat"/></TextLine>', "line 1 has neither an outline nor a box"),
        (WORD.replace('VPOS="0"', 'VPOS="900"'), "line 1 covers none of its page"),
    ],
)
def test_a_bad_page_is_refused_with_its_cause(tmp_path, lines, cause):
    add_page(tmp_path, "p", lines)

    with pytest.raises(BadCorpus, match=cause):
        load_corpus(tmp_path)


def test_a_page_without_its_scan_is_named(tmp_path):
    add_page(tmp_path, "p", WORD)
    (tmp_path / "images/p.png").unlink()

    with pytest.raises(BadCorpus, match="no picture named p "):
        load_corpus(tmp_path)


def test_pages_with_one_name_in_two_folders_each_get_their_own_scan(tmp_path):
    for shade in (100, 200):
        (tmp_path / str(shade)).mkdir()
        add_page(tmp_path / str(shade), "p", WORD, np.full((50, 200), shade, np.uint8))

    assert [each.image.max() for each in load_corpus(tmp_path)] == [100, 200]
