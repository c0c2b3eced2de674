"""The commands in docs/api.md, run as they stand against a real server and worker, with synthetic handwriting."""

import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.live import penmark, setup_link
from recognition.training.pen import Hand
from tests.api.conftest import token_from
from tests.classroom import CLEAR_HAND
from tests.conftest import unavailable
from tests.whole.sheets import photographed

GUIDE = Path(__file__).parents[2] / "docs" / "api.md"


def blocks(language, text):
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def test_the_guide_leads_from_a_token_to_marks(tmp_path):
    if not (shutil.which("curl") and shutil.which("jq")):
        unavailable("Needs curl and jq on the PATH.")
    guide = GUIDE.read_text()
    handwork = re.search(r"Write \*(\w+)\*, \*(\w+)\* and \*(\w+)\* on Ada's sheet", guide)
    before, after = blocks("sh", guide[: handwork.start()]), blocks("sh", guide[handwork.end() :])

    with penmark("serve", "--port", "0", data=tmp_path / "data") as server:
        site, token = token_from(setup_link(server))

        def shell(script):
            env = {"PATH": os.environ["PATH"], "PENMARK": site, "TOKEN": token}
            command = ["bash", "-e", "-o", "pipefail", "-c", script]
            return subprocess.check_output(command, env=env, cwd=tmp_path, text=True, timeout=120)

        shell(f"{before}declare -f > kept; declare -p CLASS WORKSHEET ASSIGNMENT >> kept")
        inks = [Hand(CLEAR_HAND).write(word, np.random.default_rng(0)) for word in handwork.groups()]
        ada, _ = photographed((tmp_path / "sheets.pdf").read_bytes(), [inks, inks])
        (tmp_path / "ada.jpg").write_bytes(ada)
        assert shell(f"source kept\n{after}") == blocks("text", guide)

    assert Image.open(tmp_path / "handwriting.jpg").width > 100
    rows = list(csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    marks = dict(zip(rows[0], next(row for row in rows if "Ada Okafor" in row), strict=True))
    assert marks["Points"] == "3"
