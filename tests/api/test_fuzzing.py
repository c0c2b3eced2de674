"""A short, seeded run of schemathesis, at a server that has something of everything."""

import os
import subprocess
import sys

from gradebook.api.models import Token
from gradebook.api.tokens import EachMinute
from tests.api.test_requests import fill

SETTINGS = """
seed = 2027
suppress-health-check = ["all"]
max-redirects = 0
request-timeout = 120

[parameters]
"path.id" = 1

[generation]
max-examples = 2
no-shrink = true
database = "none"

[checks]
# A schema can't say that a key must be readable, or that an id must be yours.
positive_data_acceptance.enabled = false
"""


def test_no_request_that_schemathesis_thinks_of_breaks_a_promise(
    live_server, django_db_reset_sequences, teacher, client, tmp_path, monkeypatch
):
    monkeypatch.setattr(EachMinute, "THROTTLE_RATES", {"token": "100000/minute"})
    fill(teacher, "Year 3")
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    (tmp_path / "openapi.json").write_bytes(client.get("/api/v1/openapi.json").content)
    command = [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json", "--phases=fuzzing"]
    command += [f"--url=http://127.0.0.1:{live_server.thread.port}", "--exclude-method=DELETE"]
    command.append(f"--header=Authorization: Bearer {Token.issue(teacher, 'Fuzzing')}")
    run = subprocess.run(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert Token.objects.get().last_used
