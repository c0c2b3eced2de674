import contextlib
import os
import subprocess
import sys
from datetime import timedelta

import numpy as np
import pytest
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.urls import reverse
from django.utils import timezone
from safetensors.numpy import load_file, save

from gradebook.retraining import claims, running, runs, training
from gradebook.retraining.models import Crop, Run, Version
from gradebook.retraining.runs import cancel, check_again, import_model, start_if_due, start_run
from gradebook.retraining.serving import weights_of
from gradebook.retraining.tasks import do_waiting_runs
from penmark.children import AFRESH
from recognition.reader.modelfile import SHIPPED, model_info
from tests.retraining.school import mark_all_right, stored_version, write


class PowerCut(BaseException):
    pass


@pytest.fixture
def few_samples(work, monkeypatch):
    """Enough for a run that never reaches the gate."""
    monkeypatch.setattr(runs, "shortfall", lambda stock: "")
    mark_all_right(write(work, ["knee", "rabbit", "friend"]))


@pytest.fixture
def interrupted(monkeypatch):
    """Runs the task until its first report, then does something. Gives the step that it had reached."""
    report = training._report
    monkeypatch.setattr(claims, "LEASE", timedelta(days=1))  # No sweeper renews it here.

    def until(interruption):
        steps = []

        def reported(run, progress):
            steps.append(progress.step)
            interruption()
            report(run, progress)

        monkeypatch.setattr(training, "_report", reported)
        with contextlib.suppress(PowerCut):
            do_waiting_runs()
        return steps

    return until


def cut_power():
    raise PowerCut


def lapse():
    Run.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))


def test_a_run_survives_a_restart_ignores_a_redelivery_and_can_be_cancelled(few_samples, teacher, interrupted):
    run = start_run(teacher, steps=50)
    assert interrupted(cut_power) == [1]
    assert interrupted(cut_power) == []  # The same message again, while the claim stands.
    with pytest.raises(ValidationError, match="under way already"):
        start_run(teacher)

    lapse()
    assert interrupted(lambda: cancel(teacher, run)) == [2]
    run.refresh_from_db()
    assert (run.state, Version.objects.count()) == ("cancelled", 0)
    assert list((settings.PENMARK_DATA / "cache" / "runs").iterdir()) == []


def test_a_run_starts_over_if_a_sample_has_gone_since_its_checkpoint(few_samples, teacher, interrupted):
    start_run(teacher, steps=50)
    interrupted(cut_power)
    Crop.objects.first().delete()
    lapse()
    assert interrupted(cut_power) == [1]


def test_a_trainer_that_lost_its_claim_stops_and_stores_nothing(few_samples, teacher, interrupted):
    run = start_run(teacher, steps=50)
    assert interrupted(lambda: Run.objects.update(claim=run.key)) == [1]
    run.refresh_from_db()
    assert (run.state, run.curve) == ("running", [])


def test_a_run_that_learnt_nothing_makes_no_version(few_samples, teacher):
    run = start_run(teacher, steps=1)  # The first step's rate is zero.
    do_waiting_runs()
    run.refresh_from_db()
    assert (run.state, run.version) == ("failed", None)
    assert "too busy" in run.problem


def test_a_run_that_keeps_crashing_is_given_up_and_the_admin_is_told(few_samples, teacher, web):
    start_run(teacher)
    Run.objects.update(state="running", attempts=running.MAX_ATTEMPTS)
    do_waiting_runs()
    assert "Training the reader did not work" in web.get(reverse("worksheets")).text
    assert "short of memory" in web.get(reverse("reader")).text


def test_with_too_few_samples_the_button_says_how_many_more(work, web):
    mark_all_right(write(work, ["knee", "rabbit", "friend"]))
    said = web.post(reverse("reader-train"), {"seconds": 600}, follow=True).text
    assert "about 500 more samples, and samples from up to 10 more students" in said
    assert not Run.objects.exists()


def test_the_schedule_waits_for_its_day_and_for_enough_new_samples(few_samples, web):
    assert start_if_due() is None
    web.post(reverse("reader-schedule"), {"days": 7, "new_samples": 4})
    assert start_if_due() is None
    web.post(reverse("reader-schedule"), {"days": 7, "new_samples": 3})
    assert start_if_due().started_by is None

    Run.objects.update(state="done", created=timezone.now() - timedelta(days=6))
    assert start_if_due() is None
    Run.objects.update(created=timezone.now() - timedelta(days=8))
    Crop.objects.update(labelled=timezone.now() - timedelta(days=9))
    assert start_if_due() is None
    Crop.objects.update(labelled=timezone.now())
    assert start_if_due()


def altered(change=lambda tensors: None, **header):
    tensors = load_file(SHIPPED)
    change(tensors)
    return save(tensors, model_info().to_metadata() | header)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (lambda: b"PK\x03\x04 a pickle in a ZIP", "not a Penmark reader"),
        (lambda: save({"weight": np.zeros(3)}), "not a Penmark reader"),
        (lambda: SHIPPED.read_bytes()[:100_000], "cut short"),
        (lambda: altered(lambda tensors: tensors.pop("project.bias")), "not those of a Penmark reader"),
        (lambda: altered(lambda tensors: tensors["project.bias"].fill(np.nan)), "not numbers"),
        (lambda: altered(format="penmark-reader-9"), "This file is in the format penmark-reader-9"),
        (lambda: altered(height="1600000"), "header is damaged"),
        (lambda: altered(alphabet=model_info().alphabet.replace("q", "$")), "lacks characters"),
        (lambda: altered(id="disguised"), "the reader that comes with Penmark"),
    ],
)
def test_a_bad_model_file_is_refused_with_the_cause(teacher, contents, cause, django_capture_on_commit_callbacks):
    run = import_model(teacher, ContentFile(contents()))
    sent = run.upload.name
    with django_capture_on_commit_callbacks(execute=True):
        do_waiting_runs()
    run.refresh_from_db()
    assert (run.state, Version.objects.count(), default_storage.exists(sent)) == ("failed", 0, False)
    assert cause in run.problem


def test_testing_again_replaces_the_figures_and_says_when_there_is_too_little(teacher, renamed, short_exam):
    version = stored_version(renamed("again"))
    check_again(teacher, version)
    do_waiting_runs()
    version.refresh_from_db()
    assert (version.gate, version.figures["corrected"]["out_of"]) == ("too-little", 60)


def test_the_trainer_process_imports_a_model_that_can_be_exported_again_and_then_lets_go(transactional_db, web):
    sent = altered(lambda tensors: tensors["head.1.bias"].fill(0))
    web.post(reverse("reader-import"), {"file": ContentFile(sent, "colleague.safetensors")})
    # At its usual priority, it would wait for every other test that is running.
    command = [sys.executable, "-c", "from penmark import trainer; trainer.NICENESS = 0; trainer.main()"]
    ours = {
        "DJANGO_SETTINGS_MODULE": "penmark.settings",
        "DATABASE_URL": f"sqlite:///{connection.settings_dict['NAME']}",
    }
    with subprocess.Popen(command, env=os.environ | ours, stdin=subprocess.PIPE) as trainer:
        assert trainer.wait(500) == AFRESH

    version = Run.objects.get(state="done").version
    assert version.model_id == model_info(weights_of(version)).id != model_info().id
    exported = web.get(reverse("reader-export", args=[version.pk])).getvalue()
    web.post(reverse("reader-import"), {"file": ContentFile(exported, "again.safetensors")})
    do_waiting_runs()
    assert f"here already, as {version}" in web.get(reverse("reader")).text
