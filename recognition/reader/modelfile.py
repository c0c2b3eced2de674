"""A model on disk: safetensors weights that carry their alphabet and input size, and an ONNX export beside them."""

import json
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

SHIPPED = Path(__file__).with_name("model") / "reader.safetensors"
FORMAT = "penmark-reader-1"


class UnusableModel(Exception):
    """The message names the file and the cause."""


class Encoder(StrEnum):
    TRANSFORMER = "transformer"
    BILSTM = "bilstm"
    BIGRU = "bigru"


class Size(StrEnum):
    TINY = "tiny"
    SMALL = "small"
    BASE = "base"


@dataclass(frozen=True)
class ModelInfo:
    id: str
    alphabet: str  # One NFD character for each of the network's outputs after the first, which is CTC's blank.
    height: int
    encoder: Encoder
    size: Size

    def to_metadata(self) -> dict[str, str]:
        return {"format": FORMAT} | {name: str(value) for name, value in vars(self).items()}


def model_info(weights: Path = SHIPPED) -> ModelInfo:
    """Reads only the file's header."""
    try:
        with weights.open("rb") as file:
            size = min(int.from_bytes(file.read(8), "little"), 1 << 20)
            metadata = json.loads(file.read(size))["__metadata__"]
        if metadata["format"] != FORMAT:
            raise UnusableModel(f"{weights} is in the format {metadata['format']}, which needs a newer Penmark.")
        # The prototype's weights, which the shipped ones are trained from, name neither.
        shape = Encoder(metadata.get("encoder", "transformer")), Size(metadata.get("size", "base"))
        return ModelInfo(metadata["id"], metadata["alphabet"], int(metadata["height"]), *shape)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UnusableModel(f"{weights} is not a Penmark model: {error}") from error


def export_of(weights: Path) -> Path:
    return weights.with_suffix(".onnx")
