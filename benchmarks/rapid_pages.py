"""The peer of `bench paper`: `python -m benchmarks.rapid_pages PHOTO...` prints each page's lines, as JSON.

It is RapidOCR's detection and recognition at their defaults, on all cores, with the models that the package ships.
Its classifier for upside-down lines is off, which only saves it time.
"""

import json
import os
import sys
from pathlib import Path

from recognition.books.line import Line
from recognition.books.order import row_by_row
from recognition.pages.layout import Box
from recognition.reader.reading import Reading


def main(files: list[str]) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import rapidocr
    from rapidocr.utils.output import RapidOCROutput

    # Naming each model's file leaves the package nothing to download.
    models = Path(rapidocr.__file__).with_name("models")
    engine = rapidocr.RapidOCR(
        params={
            "Global.use_cls": False,
            "Global.log_level": "error",
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Cls.model_path": str(models / "ch_ppocr_mobile_v2.0_cls_mobile.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
        }
    )
    for file in files:
        found = engine(file)
        texts = []
        if isinstance(found, RapidOCROutput) and found.txts and found.boxes is not None:
            boxes = [Box(*quad.min(axis=0), *quad.max(axis=0)) for quad in found.boxes / found.boxes.max()]
            texts = [found.txts[index] for index in row_by_row([Line(box, Reading()) for box in boxes])]
        print(json.dumps(texts))


if __name__ == "__main__":
    main(sys.argv[1:])
