import json
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load_file

from penmark.cli import main
from recognition.evaluation.figures import summarise
from recognition.evaluation.results import assess
from recognition.reader.modelfile import SHIPPED, Encoder, Size, model_info
from recognition.reader.network import load_network, save_network
from recognition.reader.runtime import Reader, TorchEngine, load_reader
from recognition.training import loop
from recognition.training.corpus import Sample, load_corpus, write_corpus
from recognition.training.loop import alphabet_for, train
from recognition.training.recipe import Recipe, TrainingFailed, fine_tuning

TINY = Recipe(steps=6, size=Size.TINY, columns=512, rate=5e-3, weather=0, curriculum=0)
# Four letters of a script that Penmark has never met, as strokes in a unit square.
STROKES = {
    "一": [[(0, 0.5), (1, 0.5)]],
    "十": [[(0, 0.5), (1, 0.5)], [(0.5, 0), (0.5, 1)]],
    "口": [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]],
    "人": [[(0, 1), (0.5, 0), (1, 1)]],
}


def brushed(text, rng):
    image = np.full((44, 38 * len(text) + 8), 255, np.uint8)
    for place, char in enumerate(text):
        for stroke in STROKES[char]:
            points = np.array(stroke) * 26 + (8 + 38 * place, 9) + rng.normal(0, 1, (len(stroke), 2))
            cv2.polylines(image, [points.astype(np.int32)], False, 30, 2, cv2.LINE_AA)
    return image


@pytest.fixture(scope="module")
def samples():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.permutation(list(STROKES))[: rng.integers(2, 4)]) for _ in range(120)]
    return [Sample(brushed(text, rng), text, f"writer {index % 6}") for index, text in enumerate(texts)]


@pytest.fixture
def unexported(monkeypatch):
    """The export takes seconds, and has tests of its own."""
    monkeypatch.setattr(loop, "export", lambda weights: None)


def quietly(progress):
    pass


def cer(weights, samples):
    return summarise(assess(Reader(weights, TorchEngine(weights, "cpu")), samples)).cer


@pytest.fixture(scope="module")
def trained(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    write_corpus(samples, folder / "corpus")
    script = "import sys; from penmark.cli import main; main(standalone_mode=False); assert 'django' not in sys.modules"
    options = "--size tiny --steps 150 --columns 768 --rate 5e-3 --weather 0 --curriculum 2 --dropout 0"
    command = [sys.executable, "-c", script, "train", "corpus", "--out", "run", *options.split()]
    return folder, subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


def test_a_tiny_model_learns_another_script_from_nothing_and_without_django(trained):
    folder, run = trained
    weights = folder / run.stdout.strip()
    unseen = load_corpus(folder / "corpus", "dev")

    assert model_info(weights).alphabet == "一人十口"
    assert summarise(assess(load_reader(1, weights), unseen)).exact > 0.9
    assert "step 150: loss 0.0" in run.stderr


def test_a_run_records_its_data_settings_and_commit(trained):
    folder, _ = trained
    record = json.loads((folder / "run/run.json").read_text())

    assert record["data"]["samples"] == len(load_corpus(folder / "corpus", "train")) < 120
    assert (record["settings"]["rate"], record["settings"]["size"], record["steps"]) == (5e-3, "tiny", 150)
    assert record["model"] == model_info(folder / "run/reader.safetensors").id
    assert subprocess.check_output(["git", "cat-file", "-t", record["commit"].removesuffix("-dirty")]) == b"commit\n"


def test_a_student_learns_from_its_teacher_what_its_labels_get_wrong(trained, samples, tmp_path, unexported):
    teacher = trained[0] / "run/reader.safetensors"
    careless = [
        replace(each, text=each.text.replace("人", "十")) if n % 5 < 3 else each for n, each in enumerate(samples)
    ]
    recipe = replace(TINY, steps=130, columns=768, dropout=0, teacher=teacher)

    assert cer(train(careless, [], recipe, tmp_path, quietly), samples) < 0.08  # 60% of its 人 are labelled 十.


@pytest.mark.parametrize("encoder", [Encoder.BILSTM, Encoder.BIGRU])
def test_a_recurrent_encoder_learns_and_is_served_at_any_width(encoder, samples, tmp_path):
    weights = train(samples, [], replace(TINY, encoder=encoder, steps=110, columns=768, dropout=0), tmp_path, quietly)

    assert model_info(weights).encoder == encoder
    assert summarise(assess(load_reader(1, weights), samples)).cer < 0.1


def test_a_run_that_is_stopped_and_resumed_ends_just_where_an_unbroken_one_does(samples, tmp_path, unexported):
    def stop(progress):
        raise KeyboardInterrupt

    recipe, steps = replace(TINY, steps=16, weather=1, penned=0.3), []
    unbroken = train(samples, ["cat"], recipe, tmp_path / "unbroken", quietly)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train(samples, ["cat"], recipe, tmp_path / "broken", stop)
    resumed = train(samples, ["cat"], recipe, tmp_path / "broken", lambda progress: steps.append(progress.step))
    other_seed = train(samples, ["cat"], replace(recipe, seed=1), tmp_path / "other", quietly)

    assert steps[0] == 3
    assert model_info(resumed).id == model_info(unbroken).id != model_info(other_seed).id


def test_a_run_stops_when_its_time_is_up(samples, tmp_path, unexported):
    steps = []
    train(samples, [], replace(TINY, steps=1000, seconds=1e-6), tmp_path, lambda progress: steps.append(progress.step))
    assert steps == [1]


def test_a_folder_is_not_reused_for_other_data_or_settings(samples, tmp_path, unexported):
    recipe = replace(TINY, steps=1)
    before = train(samples, [], recipe, tmp_path, quietly).read_bytes()
    for data, settings in [(samples[1:], recipe), (samples, replace(recipe, rate=1))]:
        with pytest.raises(TrainingFailed, match="other data or settings"):
            train(data, [], settings, tmp_path, quietly)
    assert train(samples, [], recipe, tmp_path, pytest.fail).read_bytes() == before


def test_labels_too_long_for_their_images_are_counted(samples, tmp_path, unexported):
    overlong = [replace(sample, text="口" * 40) for sample in samples]
    train(samples + overlong, [], replace(TINY, steps=2), tmp_path / "some", quietly)
    strips = json.loads((tmp_path / "some/run.json").read_text())["strips"]

    assert strips["too_long"] > 10
    assert strips["too_long"] + strips["used"] == 36
    with pytest.raises(TrainingFailed, match="36 labels were too long"):
        train(overlong, [], TINY, tmp_path / "all", quietly)


@pytest.mark.parametrize(("blank", "message"), [(100, "reads everything as blank"), (torch.nan, r"NaN\) at step 1")])
def test_a_collapse_to_blanks_or_a_nan_stops_the_run(trained, samples, tmp_path, blank, message):
    network = load_network(trained[0] / "run/reader.safetensors")
    network.head[1].bias.data[0] = blank
    save_network(network, tmp_path / "bad.safetensors")
    with pytest.raises(TrainingFailed, match=message):
        train(samples, [], replace(TINY, parent=tmp_path / "bad.safetensors"), tmp_path / "run", quietly)
    assert not (tmp_path / "run/reader.safetensors").exists()


def test_fine_tuning_adds_the_letters_that_the_corpus_often_has_and_keeps_the_old(samples, tmp_path, unexported):
    corpus = [*samples, *samples, replace(samples[0], text="€")]
    recipe = replace(fine_tuning(SHIPPED, 60), steps=1, columns=256)
    assert alphabet_for(corpus, [], [], recipe) == model_info().alphabet + "一人十口"

    old, new = (
        load_file(weights)["head.1.weight"] for weights in (SHIPPED, train(corpus, [], recipe, tmp_path, quietly))
    )
    assert torch.equal(new[:-4], old)  # The first step's rate is zero.


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--spliced 0.3", "--spliced needs --words"),
        ("--parent nowhere.safetensors", "nowhere.safetensors is not a Penmark model"),
        ("--words {corpus}/000001.png", "is not a list of words"),
        ("--glyphs {corpus}/labels.csv", "is not a table of glyphs"),
        ("--words {corpus}/labels.csv --spliced 0.3", "Splicing needs a model"),
        ("--seconds 0", "--seconds"),
    ],
)
def test_a_bad_option_is_named(trained, tmp_path, options, cause):
    corpus = trained[0] / "corpus"
    result = CliRunner().invoke(
        main, ["train", str(corpus), "--out", str(tmp_path), *options.format(corpus=corpus).split()]
    )
    assert result.exit_code in (1, 2)
    assert cause in result.stderr
