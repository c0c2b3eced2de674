import numpy as np
import pytest
import torch
from PIL import Image

from recognition.evaluation.picture import trace
from recognition.reader.modelfile import SHIPPED, Encoder, Size
from recognition.reader.network import Network, load_network
from recognition.reader.strips import find_ink
from tests.evaluation.conftest import inked, penmark


def test_each_letter_is_placed_on_its_own_ink_and_attends_near_it():
    words = [inked(word).image for word in ("café", "bold")]
    tall = max(map(len, words))
    crop = np.hstack([np.pad(word, ((tall - len(word), 0), (0, 60)), constant_values=255) for word in words])

    strip, frames, letters, attention = trace(load_network(SHIPPED), find_ink(crop))

    inky = strip.reshape(len(strip), frames, -1).max(axis=(0, 2)) > 0.3
    assert "".join(letter.char for letter in letters) == "cafébold"
    assert all(inky[letter.start - 1 : letter.stop + 1].any() for letter in letters)
    assert attention.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert attention[0, : frames // 2].sum() > 0.5 > attention[-1, : frames // 2].sum()


def test_a_recurrent_encoder_shows_letters_alone():
    network = Network("a", 48, Encoder.BIGRU, Size.TINY).eval()
    network.head[1].bias.data = torch.tensor([0.0, 50.0])

    found = trace(network, find_ink(inked("a").image))

    assert ([letter.char for letter in found.letters], found.attention) == (["a"], None)


def test_every_crop_gets_a_picture_and_none_replaces_a_file(tmp_path):
    Image.fromarray(inked("garden").image).save(tmp_path / "a.png")
    Image.new("L", (80, 40), 255).save(tmp_path / "a.jpg")

    result = penmark("read", tmp_path / "a.png", tmp_path / "a.jpg", "--picture", tmp_path)

    assert [line.split("\t")[1] for line in result.output.splitlines()] == ["garden", ""]
    word, blank = (np.asarray(Image.open(tmp_path / name)) for name in ("a-read.png", "a-read-2.png"))
    assert [(picture == (0x17, 0x48, 0x9C)).all(axis=2).any() for picture in (word, blank)] == [True, False]
