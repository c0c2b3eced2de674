import onnx
import pytest
from safetensors.numpy import load_file, save_file

from recognition.reader.modelfile import SHIPPED, export_of, model_info


@pytest.fixture(scope="session")
def renamed(tmp_path_factory):
    """Makes copies of the shipped model under other ids: real models, with no training or export to wait for."""

    def copy(model_id):
        weights, metadata = tmp_path_factory.mktemp("model") / "reader.safetensors", model_info().to_metadata()
        metadata["id"] = model_id
        save_file(load_file(SHIPPED), weights, metadata)
        exported = onnx.load(export_of(SHIPPED))
        onnx.helper.set_model_props(exported, metadata)
        onnx.save(exported, export_of(weights))
        return weights

    return copy


@pytest.fixture
def short_exam(monkeypatch):
    monkeypatch.setattr("gradebook.retraining.exam.MISSPELLINGS", 60)
    monkeypatch.setattr("gradebook.retraining.exam.OF_TAUGHT_WORDS", 100)
