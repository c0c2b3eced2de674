"""The model in use, for workers. Files come through Django's storage, which may be on another machine."""

import logging
import shutil
import tempfile
import threading
import time
from pathlib import Path

import cv2
import numpy as np
from django.conf import settings

from gradebook.retraining.models import Crop, Notice, Version
from gradebook.retraining.versions import id_of, in_use
from recognition.reader.modelfile import SHIPPED, export_of
from recognition.reader.runtime import Reader, load_reader
from recognition.reader.strips import Gray

log = logging.getLogger(__name__)

RETRY_SECONDS = 60


def image_of(crop: Crop) -> Gray:
    return np.asarray(cv2.imdecode(np.frombuffer(crop.image, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)


def cache_of(version: Version) -> Path:
    return Path(settings.PENMARK_DATA, "cache", "readers", version.model_id)


def weights_of(version: Version | None) -> Path:
    """On this machine, with the export beside them."""
    if version is None:
        return SHIPPED
    weights = cache_of(version) / SHIPPED.name
    weights.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for stored, path in ((version.weights, weights), (version.export, export_of(weights))):
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                draft = Path(folder, path.name)
                with stored.open("rb") as source, draft.open("wb") as target:
                    shutil.copyfileobj(source, target)
                draft.replace(path)  # Whole or not at all, as other workers share the folder.
    return weights


class Serving:
    """One reader for all of a process's threads, swapped when the database names another."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reader: Reader | None = None
        self._retry_at: dict[str, float] = {}

    def __call__(self) -> Reader:
        version = in_use()
        wanted = version.model_id if version else _SHIPPED_ID
        with self._lock:
            if self._reader and self._reader.model_id == wanted:
                return self._reader
            if version is None:
                self._reader = load_reader(threads=1)
            elif time.monotonic() >= self._retry_at.get(wanted, 0):
                self._reader = self._load(version) or self._reader
            self._reader = self._reader or load_reader(threads=1)
            return self._reader

    def _load(self, version: Version) -> Reader | None:
        """Marking goes on with another model sooner than stop. Each reading records which it was."""
        try:
            reader = load_reader(threads=1, weights=weights_of(version))
        except Exception:  # Each kind of storage, and ONNX Runtime, has errors of its own.
            log.exception("%s of the reader could not be loaded.", version)
            shutil.rmtree(cache_of(version), ignore_errors=True)
            self._retry_at[version.model_id] = time.monotonic() + RETRY_SECONDS
            text = f"{version} of the reader could not be loaded, so another is marking. The log has the details."
            Notice.tell(Notice.Kind.LOADING, text)
            return None
        if self._retry_at.pop(version.model_id, None):
            Notice.objects.filter(kind=Notice.Kind.LOADING).delete()
        return reader


_SHIPPED_ID = id_of(None)
shared_reader = Serving()
