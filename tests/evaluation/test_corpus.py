import io
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pyarrow import parquet

from recognition.reader.rules import tidy
from recognition.training.corpus import BadCorpus, Sample, load_corpus, write_corpus

DOT = np.array([[0, 128, 255]], np.uint8)
LABEL = st.text(st.characters(codec="utf-8") | st.sampled_from("'=-,;\"\n"), max_size=8).filter(tidy)


def with_labels(folder, text, encoding="utf-8"):
    Image.fromarray(DOT).save(folder / "a.png")
    (folder / "labels.csv").write_bytes(text.encode(encoding))
    return folder


def writers(folder, split):
    return {sample.writer for sample in load_corpus(folder, split)}


@settings(max_examples=60)
@given(st.lists(st.tuples(LABEL, LABEL, LABEL), min_size=1, max_size=3))
def test_a_written_corpus_loads_again_with_every_label_and_pixel(rows):
    with TemporaryDirectory() as folder:
        write_corpus((Sample(DOT, text, writer, key, "s1") for text, writer, key in rows), Path(folder))
        loaded = load_corpus(Path(folder))

    assert [(each.text, each.writer, each.intended) for each in loaded] == [tuple(map(tidy, row)) for row in rows]
    assert all(np.array_equal(each.image, DOT) and each.sheet == "s1" for each in loaded)


def test_a_label_is_never_a_formula_in_a_spreadsheet(tmp_path):
    write_corpus([Sample(DOT, "=1+1", "@ann", "-5")], tmp_path)

    assert (tmp_path / "labels.csv").read_text().splitlines()[1] == "000001.png,'=1+1,'@ann,'-5,"


def test_one_corpus_is_not_written_over_another(tmp_path):
    write_corpus([Sample(DOT, "first", "ann")], tmp_path)

    with pytest.raises(BadCorpus, match="already holds a corpus"):
        write_corpus([Sample(DOT, "second", "ann")], tmp_path)
    assert load_corpus(tmp_path)[0].text == "first"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('image,text,writer\na.png,"l\'été, si",Zoé\n', "utf-8"),
        ("Spring term\r\n\r\nwriter_id;File name;Text\r\n;;\r\nZoé;a.png;l’été,  si\r\n", "cp1252"),
        ("image\ttext\twriter\na.png\t l'e\u0301te\u0301,\u00a0si \tZoé", "utf-16"),
    ],
)
def test_labels_are_the_same_however_the_csv_was_saved(tmp_path, text, encoding):
    (sample,) = load_corpus(with_labels(tmp_path, text, encoding) / "labels.csv")

    assert (sample.text, sample.writer, sample.name) == ("l'été, si", "Zoé", "a.png")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("image,writer\na.png,ann", "columns image and text"),
        ("image,text\n", "no samples"),
        ("image,text\na.png,", "a.png has no text"),
        ("image,text\na.png,one, two", "line 2 does not fit"),
        ('image,text\na.png,"one\na.png,two', "line 2 does not fit"),
        ("image,text\na.png,cat\nb.png,dog", "line 3, b.png: No such file"),
        ("image,text\nlabels.csv,cat", "not a photo"),
    ],
)
def test_a_bad_csv_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(BadCorpus, match=cause):
        load_corpus(with_labels(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("image,text\na.png,cat", "a.png has none"),
        ("image,text,writer\na.png,cat,ann\na.png,dog,Ann", "only one writer"),
        ("image,text,writer,split\na.png,cat,ann,train\na.png,dog,Ann,dev", "ann is in both"),
        ("image,text,writer,split\na.png,cat,ann,test", "must be train or dev"),
    ],
)
def test_a_split_that_is_not_by_writer_is_refused(tmp_path, text, cause):
    with pytest.raises(BadCorpus, match=cause):
        load_corpus(with_labels(tmp_path, text), "train")


@settings(max_examples=30)
@given(st.sets(st.text("abcdef", min_size=1, max_size=4), min_size=2, max_size=8))
def test_every_writer_is_on_one_side_and_neither_side_is_empty(names):
    with TemporaryDirectory() as folder:
        corpus = with_labels(Path(folder), "image,text,writer\n" + "".join(f"a.png,x,{name}\n" * 2 for name in names))
        train, dev = writers(corpus, "train"), writers(corpus, "dev")

    assert train
    assert dev
    assert sorted([*train, *dev]) == sorted(names)


def test_writers_keep_their_side_as_a_corpus_grows(tmp_path):
    def dev_of(count):
        rows = "".join(f"a.png,x,{number}\n" for number in range(count))
        return writers(with_labels(tmp_path, f"image,text,writer\n{rows}"), "dev")

    assert dev_of(100) == {name for name in dev_of(300) if int(name) < 100}
    assert 20 <= len(dev_of(300)) <= 40


@pytest.mark.parametrize("wrap", [bytes, lambda data: {"bytes": data, "path": None}])
def test_parquet_keeps_its_own_split_and_the_crossed_out_sign(tmp_path, wrap):
    Image.fromarray(DOT).save(png := io.BytesIO(), "PNG")
    columns = {"text": ["“a” – █", "b"], "writer": [1, 2], "split": ["dev", "train"], "intended": ["c", None]}
    parquet.write_table(pyarrow.table({"image": [wrap(png.getvalue())] * 2, **columns}), path := tmp_path / "c.parquet")

    (dev,), (train,) = load_corpus(path, "dev"), load_corpus(path, "train")

    assert (dev.text, dev.writer, dev.key, train.key, train.name) == ('"a" - █', "1", "c", "b", "c.parquet row 2")
    assert np.array_equal(dev.image, DOT)


def test_what_is_no_corpus_is_refused(tmp_path):
    (tmp_path / "c.parquet").write_text("text")

    for path, cause in ((tmp_path / "c.parquet", "not a Parquet"), (tmp_path, "neither"), (tmp_path / "x", "exist")):
        with pytest.raises(BadCorpus, match=cause):
            load_corpus(path)


def test_corpora_and_their_measures_need_neither_torch_nor_django():
    code = "import sys, recognition.evaluation.report; print({'torch', 'django'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
