import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
import torch

from benchmarks.bench_marking import mark, markable_words, sure_letters
from benchmarks.handwriting import load_words
from recognition.reader.modelfile import SHIPPED, UnusableModel, export_of, model_info
from recognition.reader.network import load_network, save_network
from recognition.reader.reading import Reading
from recognition.reader.rules import Kind, Rules
from recognition.reader.runtime import OnnxEngine, Reader, TorchEngine, load_reader
from recognition.reader.verdict import Verdict, judge, read_text
from recognition.training.export import export
from recognition.training.pen import X_HEIGHT, Hand, cross_out

WORDS = ["because", "becuase", "freind", "neccesary", "wich", "a", "the dog ran home"]


@pytest.fixture(scope="module")
def torch_reader():
    """The code that runs on CUDA, on the CPU."""
    torch.set_num_threads(1)  # Its threads spin, which is slow beside other work.
    return Reader(SHIPPED, TorchEngine(SHIPPED, "cpu"))


def texts(reader, crops, language="en"):
    return [read_text(reading, Rules(language=language))[0] for reading in reader.read(crops)]


def test_misspellings_are_read_as_written(reader, torch_reader, write):
    crops = [write(word) for word in WORDS]
    assert texts(reader, crops) == texts(torch_reader, crops) == WORDS


@pytest.mark.parametrize(
    ("language", "word"), [("fr", "garçon"), ("fr", "élève"), ("es", "mañana"), ("de", "Füße"), ("pinyin", "nǚ hǎo")]
)
def test_accents_and_tones_are_read(reader, write, language, word):
    assert texts(reader, [write(word)], language) == [word]


def test_a_crossed_out_word_is_ignored_and_alone_goes_to_the_teacher(reader, write):
    struck, fresh = cross_out(write("freind"), np.random.default_rng(1)), write("friend")
    both = np.hstack([np.pad(crop, ((0, 80 - len(crop)), (0, 20)), constant_values=255) for crop in (struck, fresh)])
    beside, alone = (judge(reading, ["friend"], Rules()) for reading in reader.read([both, struck]))
    assert (beside.verdict, beside.text, alone.verdict, alone.text) == (Verdict.RIGHT, "friend", Verdict.REVIEW, "")


def test_grainy_paper_is_blank_but_faint_pencil_on_it_is_read(reader, write):
    rng = np.random.default_rng(0)
    pencil = (255 - write("because")) / 8
    paper = rng.normal(215, 4, pencil.shape)
    blanks = [paper, rng.normal(200, 10, (80, 400)), np.zeros((40, 90)), np.full((1, 1), 255), np.zeros((0, 0))]
    assert reader.read([blank.astype(np.uint8) for blank in blanks]) == [Reading()] * 5
    assert texts(reader, [(paper - pencil).astype(np.uint8)]) == ["because"]


def test_a_reading_does_not_depend_on_its_batch(reader, torch_reader, write):
    crops = [write("cat"), np.full((40, 90), 255, np.uint8), write("cot"), write("elephant"), write("cut")]
    for engine in (reader, load_reader(threads=2), torch_reader):
        assert engine.read(crops) == [engine.read([crop])[0] for crop in crops]


def test_two_threads_can_share_a_reader(reader, write):
    pages = [[write(word) for word in WORDS] for _ in range(6)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(reader.read, pages)) == [reader.read(page) for page in pages]


def test_int8_reads_real_words_as_the_weights_do(shared, reader, torch_reader):
    crops = [word.image for word in load_words("iam-dev")[::8]]
    assert np.mean(np.equal(texts(reader, crops), texts(torch_reader, crops))) >= 0.95


def test_int8_sums_cannot_saturate_on_a_processor_without_vnni():
    tensors = [onnx.numpy_helper.to_array(tensor) for tensor in onnx.load(export_of(SHIPPED)).graph.initializer]
    weights = np.concatenate([tensor.ravel() for tensor in tensors if tensor.dtype == np.int8]).astype(int)
    assert len(weights) > 4_000_000
    assert 2 * 255 * abs(weights).max() < 2**15


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_changed_weights_are_served_only_once_they_are_exported(tmp_path, write):
    network, weights = load_network(SHIPPED), tmp_path / "swapped.safetensors"
    a, b = (1 + network.alphabet.index(char) for char in "ab")
    for parameter in network.head[1].parameters():
        parameter.data[[a, b]] = parameter.data[[b, a]]
    save_network(network, weights)
    shutil.copy(export_of(SHIPPED), export_of(weights))
    with pytest.raises(UnusableModel, match="other weights"):
        OnnxEngine(weights, threads=1)

    export(weights)

    assert texts(Reader(weights, OnnxEngine(weights, threads=1)), [write("cabbage")]) == ["cbaabge"]


def test_another_kind_of_file_is_not_taken_for_a_model():
    with pytest.raises(UnusableModel, match=r"reader\.onnx is not a Penmark model"):
        model_info(export_of(SHIPPED))


def test_every_synthetic_hand_is_legible_and_of_one_size(reader):
    rng = np.random.default_rng(0)
    sentence = "the quick brown fox jumps over a lazy dog"
    readings = reader.read([Hand(seed).write(sentence, rng) for seed in range(30)])
    verdicts = [judge(reading, [sentence], Rules(Kind.SENTENCE)).verdict for reading in readings]
    assert verdicts.count(Verdict.RIGHT) >= 28
    heights = [(Hand(seed).write("x", rng) < 160).any(axis=1).sum() for seed in range(30)]
    assert np.median(heights) == pytest.approx(X_HEIGHT, abs=3)


def test_the_synthetic_hand_names_what_it_cannot_write(write):
    with pytest.raises(ValueError, match="猫"):
        write("a 猫")


@pytest.mark.parametrize(("name", "wrong_marks", "review"), [("iam-dev", 0.02, 0.12), ("iam-more", 0.04, 0.23)])
def test_few_real_words_are_marked_wrongly_or_left_for_review(shared, name, wrong_marks, review):
    marking = mark(markable_words(name))
    assert marking.wrong_marks <= wrong_marks
    assert marking.review <= review


def test_letters_called_sure_are_nearly_always_what_was_written(shared):
    sure, exact = sure_letters(markable_words("iam-dev"))
    assert sure >= 0.6
    assert exact >= 0.97
