"""Opening a model file that an admin has sent. Only a trainer does this."""

import shutil
from pathlib import Path

import torch
from safetensors import SafetensorError

from gradebook.retraining.models import Run, Version
from recognition.reader.modelfile import UnusableModel, model_info
from recognition.reader.network import load_network, save_network
from recognition.training.export import export

HEIGHTS = range(32, 129, 16)
MOST_CHARACTERS = 1_000


def imported(run: Run, folder: Path) -> Path:
    """The weights, saved afresh under an id that depends only on them, with their export. Raises UnusableModel."""
    sent, weights = folder / "sent", folder / "imported.safetensors"
    with run.upload.open("rb") as source, sent.open("wb") as target:
        shutil.copyfileobj(source, target)
    try:
        _check_header(sent)
        network = load_network(sent)
    except (SafetensorError, RuntimeError) as error:
        raise UnusableModel("This file is cut short, or its weights are not those of a Penmark reader.") from error
    if not all(torch.isfinite(tensor.half()).all() for tensor in network.parameters()):
        raise UnusableModel("This file is damaged: some of its weights are not numbers.")
    save_network(network, weights)
    model_id = model_info(weights).id
    if model_id == model_info().id:
        raise UnusableModel("This is the reader that comes with Penmark.")
    if twin := Version.objects.filter(model_id=model_id).first():
        raise UnusableModel(f"This reader is here already, as {twin}.")
    export(weights)
    return weights


def _check_header(sent: Path) -> None:
    """Before the header is trusted to say how large a network to build."""
    try:
        info = model_info(sent)
    except UnusableModel as error:
        # With a cause it is a parser's complaint. Without, it is about the format and worth passing on.
        why = "This file is not a Penmark reader." if error.__cause__ else str(error).replace(str(sent), "This file")
        raise UnusableModel(why) from error
    if info.height not in HEIGHTS or not isinstance(info.alphabet, str) or len(info.alphabet) > MOST_CHARACTERS:
        raise UnusableModel("This file's header is damaged.")
    if missing := sorted(set(model_info().alphabet) - set(info.alphabet)):
        raise UnusableModel(f"This reader lacks characters that answer keys may have: {' '.join(missing[:20])}")
