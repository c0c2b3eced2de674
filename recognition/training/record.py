"""What a run keeps in its folder: a checkpoint to resume from, and a record of its data, settings and commit."""

import hashlib
import json
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save_file

from recognition.reader.modelfile import model_info
from recognition.training.corpus import Sample
from recognition.training.learner import Learner
from recognition.training.recipe import Recipe, TrainingFailed


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0
    seconds_left: float = 0
    loss: float = 0  # For each letter, over the last few dozen steps.
    reading: float = 0  # The share of strips lately in which anything was read.
    has_read: bool = False
    round: int = 0
    batch: int = 0  # The next one of that round.
    strips: dict[str, int] = field(default_factory=dict)  # How many were used, and how many left out for each cause.


class Record:
    def __init__(self, folder: Path, samples: Sequence[Sample], words: Sequence[str], recipe: Recipe) -> None:
        self.weights, self._checkpoint = folder / "reader.safetensors", folder / "checkpoint.safetensors"
        self._summary = folder / "run.json"
        digest = hashlib.sha256("\n".join(words).encode())
        for sample in samples:
            digest.update(sample.text.encode() + sample.image.tobytes())
        data = {
            "samples": len(samples),
            "writers": len({each.writer for each in samples}),
            "sha256": digest.hexdigest(),
        }
        # A model is known by its id, wherever its file lies.
        settings = {
            name: model_info(each).id if isinstance(each, Path) else each for name, each in vars(recipe).items()
        }
        self._run = {"data": data, "settings": settings}
        folder.mkdir(parents=True, exist_ok=True)
        if not self._summary.exists():
            self._write(self._run | {"penmark": version("penmark"), "commit": _commit()})
        elif any(self._read().get(part) != value for part, value in self._run.items()):
            raise TrainingFailed(f"{folder} holds a run with other data or settings. Choose another folder.")

    def is_finished(self) -> bool:
        return "model" in self._read()

    def resume(self, learner: Learner) -> Progress:
        if not self._checkpoint.exists():
            return Progress()
        learner.restore(load_file(self._checkpoint))
        with safe_open(self._checkpoint, "pt") as file:
            return Progress(**json.loads(file.metadata()["progress"]))

    def save(self, learner: Learner, progress: Progress) -> None:
        partial = self._checkpoint.with_suffix(".partial")
        save_file(learner.state(), partial, {"progress": json.dumps(asdict(progress))})
        partial.replace(self._checkpoint)

    def finish(self, learner: Learner, progress: Progress) -> None:
        outcome = {"steps": progress.step, "seconds": round(progress.seconds), "loss": round(progress.loss, 4)}
        model = model_info(self.weights).id
        self._write(self._read() | outcome | {"strips": progress.strips, "device": learner.device, "model": model})
        self._checkpoint.unlink(missing_ok=True)

    def _read(self) -> dict[str, object]:
        return json.loads(self._summary.read_bytes())

    def _write(self, summary: Mapping[str, object]) -> None:
        partial = self._summary.with_suffix(".partial")
        partial.write_text(json.dumps(summary, indent=2) + "\n")
        partial.replace(self._summary)


def _commit() -> str | None:
    """None in an installed package."""
    checkout = Path(__file__).parents[2]
    with suppress(OSError, subprocess.CalledProcessError):
        if (checkout / ".git").exists():
            return subprocess.check_output(["git", "describe", "--always", "--dirty"], cwd=checkout, text=True).strip()
    return None
