import cv2
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from Levenshtein import distance

from recognition.evaluation.figures import summarise
from recognition.evaluation.results import assess
from recognition.reader.modelfile import SHIPPED
from recognition.reader.runtime import load_reader
from recognition.reader.strips import find_ink, measure, to_strip
from recognition.training.batches import Rounds, frames_needed
from recognition.training.corpus import Sample, load_corpus
from recognition.training.fonts import shipped_fonts
from recognition.training.mixing import Mixer
from recognition.training.pen import Hand
from recognition.training.recipe import Recipe
from recognition.training.splicing import Splicer
from recognition.training.synthetic import misspellings
from recognition.training.texts import Texts, load_words
from recognition.training.weather import weather

WORDS = ["because", "friend", "said", "school", "little", "people", "water", "their", "animal", "house"]


@pytest.fixture(scope="module")
def reader():
    return load_reader(threads=1)


def written(text):
    return Hand(5).write(text, np.random.default_rng(0))


def test_the_gates_misspellings_are_fixed_near_their_words_and_mostly_legible(reader):
    samples = misspellings(WORDS, 80, seed=1)

    assert [sample.text for sample in samples] == [sample.text for sample in misspellings(WORDS, 80, seed=1)]
    assert {distance(sample.text, sample.intended) for sample in samples} == {1, 2}
    assert summarise(assess(reader, samples)).cer < 0.08


def test_much_of_what_synthetic_ink_says_is_no_real_word():
    rng, texts = np.random.default_rng(0), Texts(WORDS)
    real = [texts.line(1, rng).lower() in WORDS for _ in range(1000)]
    assert 0.4 < np.mean(real) < 0.6


def test_spliced_misspellings_read_as_misspelt(shared, reader):
    lines = [line for line in load_corpus(shared / "handwriting/copiste.parquet", "dev") if line.text.count(" ") > 3]
    splicer, rng = Splicer(lines[:90], SHIPPED), np.random.default_rng(0)
    slips = {"frend": "friend", "sed": "said", "litle": "little", "animel": "animal", "pepol": "people"}
    spliced = [
        Sample(splicer.write(text, writer, rng), text, writer, word)
        for text, word in slips.items()
        for writer in splicer.writers * 3
    ]
    excerpts = [Sample(*splicer.excerpt(3, rng), "") for _ in range(40)]

    figures = summarise(assess(reader, spliced))
    assert figures.misspellings >= 30
    assert figures.cer < 0.15
    assert figures.read_as_right <= 1
    assert summarise(assess(reader, excerpts)).cer < 0.1
    assert splicer.write("口", splicer.writers[0], rng) is None


def test_unweathered_samples_are_prepared_just_as_reading_prepares_them():
    image = written("friend")
    mixer = Mixer([Sample(image, "friend", "Ann")], [], [], Recipe(weather=0))
    [(strip, text)] = mixer.draw(1, 1, 48, np.random.default_rng(0))
    assert text == "friend"
    assert np.array_equal(strip, to_strip(find_ink(image), 48))


def test_batches_are_of_like_width_and_start_short():
    recipe = Recipe(penned=1, columns=1600, curriculum=20)
    mixer = Mixer([Sample(written("a"), "a", "Ann")], WORDS, shipped_fonts(), recipe)
    rounds = Rounds(mixer, "".join(map(chr, range(32, 127))), 48, recipe)
    first, late = rounds[0].batches, rounds[20].batches

    assert max(batch.lengths.max() for batch in first) <= 10 < 20 < max(batch.lengths.max() for batch in late)
    assert all(len(batch.strips) * batch.strips.shape[-1] <= 1600 for batch in late)
    assert sum(4 * batch.frames.sum() for batch in late) > 0.8 * sum(batch.strips[:, 0, 0].numel() for batch in late)


@given(st.lists(st.integers(1, 3), min_size=2, max_size=8))
def test_the_frames_that_a_label_needs_are_the_fewest_that_ctc_can_lay_it_along(label):
    def loss(frames):
        return torch.nn.functional.ctc_loss(torch.zeros(frames, 4), torch.tensor(label), [frames], [len(label)])

    assert loss(frames_needed(label)).isfinite()
    assert loss(frames_needed(label) - 1).isinf()


@settings(max_examples=150)
@given(st.integers(1, 200), st.integers(1, 400), st.integers(0, 2**32), st.floats(0.1, 2))
def test_ink_of_any_shape_survives_the_weather_and_fits_a_strip(height, width, seed, harshness):
    rng = np.random.default_rng(seed)
    ink = np.float32(rng.random((height, width)) < 0.2)
    ink[0, 0] = 1
    crop = weather(ink, ink.T.copy(), harshness, rng)
    strip = to_strip(ink, 48)

    assert crop.dtype == np.uint8
    assert crop.max() > 0
    assert (strip.shape[0], strip.shape[1] % 32) == (48, 0)
    assert 0 < strip.max() <= 1.001


@pytest.mark.parametrize(("lean", "stretch"), [(0.5, 1), (-0.3, 1), (0, 0.6), (0, 1.8)])
def test_leaning_cramped_and_sprawling_writing_reach_the_network_nearly_alike(lean, stretch):
    plain = find_ink(written("minimum hill"))
    height, width = plain.shape
    bent = cv2.warpAffine(plain, np.float32([[stretch, -lean, 40], [0, 1, 0]]), (2 * width + 80, height))
    before, after = (to_strip(find_ink(np.uint8(255 - 255 * ink)), 48) for ink in (plain, bent))

    assert abs(measure(after, 48)[0]) < 0.15
    assert 0.75 < after.shape[1] / before.shape[1] < 1.3


def test_a_word_list_is_read_however_it_was_saved_and_favours_its_first_words(tmp_path):
    words = ["été", *(f"word{number}" for number in range(500))]
    (tmp_path / "plain.txt").write_text("\n".join(words), "utf-8")
    (tmp_path / "notepad.txt").write_text("\r\n\r\n".join(f" {word}" for word in words), "utf-16")

    loaded = load_words(tmp_path / "plain.txt")
    assert loaded == load_words(tmp_path / "notepad.txt")
    assert (loaded.count("été"), loaded.count("word499")) == (14, 3)
