"""The benchmarks' peer: `python ppocr.py LEAST_WIDTH IMAGE...` prints what PP-OCRv6 small reads, as JSON lines.

It gets every help that Penmark has: recognition only, a crop to each core, Latin letters only, a white margin
(which it reads better with), and none of the rapidocr package's start-up.
"""

import json
import math
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np

from recognition.reader.runtime import usable_cores
from recognition.reader.strips import Gray

_HEIGHT, _MARGIN = 48, 4


def model_file() -> Path:
    package = find_spec("rapidocr")
    if package is None or package.origin is None:
        sys.exit("This benchmark needs the model in the rapidocr package: pip install rapidocr==3.10.0")
    return Path(package.origin).parent / "models/PP-OCRv6_rec_small.onnx"


def load(least_width: int, also: str = "") -> Callable[[Gray], str]:
    """A reader held to ASCII and the characters in `also`."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model_file(), options)
    alphabet = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    latin = np.flatnonzero([char.isascii() or char in also for char in alphabet])

    def read(image: Gray) -> str:
        crop = np.pad(image, _MARGIN, constant_values=255)
        width = math.ceil(crop.shape[1] * _HEIGHT / crop.shape[0])
        batch = np.zeros((1, 3, _HEIGHT, max(width, least_width)), np.float32)
        batch[..., :width] = cv2.resize(crop, (width, _HEIGHT)) / 127.5 - 1
        path = latin[session.run(None, {"x": batch})[0][0][:, latin].argmax(1)]
        return "".join(alphabet[index] for index in path[np.diff(path, prepend=0) != 0])

    return read


def main(least_width: int, files: list[str]) -> None:
    read = load(least_width)
    with ThreadPoolExecutor(usable_cores()) as pool:
        for text in pool.map(lambda file: read(np.asarray(cv2.imread(file, cv2.IMREAD_GRAYSCALE), np.uint8)), files):
            print(json.dumps({"text": text}))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
