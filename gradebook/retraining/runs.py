"""Asking the trainer for a run, and calling one off. A refusal is a ValidationError that says why."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from gradebook.operating import drafts
from gradebook.privacy import audit, files
from gradebook.retraining.comparison import shortfall
from gradebook.retraining.models import Notice, Run, Schedule, Version
from gradebook.retraining.samples import HELD_OUT, samples, stock
from gradebook.retraining.tasks import do_waiting_runs, wake_trainer
from gradebook.retraining.versions import in_use

USUAL_SECONDS = 600
MOST_SECONDS = 4 * 3600
MAX_MODEL_BYTES = 100_000_000


def unfinished() -> QuerySet[Run]:
    return Run.objects.filter(state__in=Run.UNFINISHED)


def start_run(admin: User | None, seconds: int = USUAL_SECONDS, afresh: bool = False, steps: int | None = None) -> Run:
    """Trains for `seconds` from the model in use or, if `afresh`, from the shipped one. No admin is the schedule."""
    if not 1 <= seconds <= MOST_SECONDS:
        raise ValidationError(f"A run trains for between a second and {MOST_SECONDS // 3600} hours.")
    if needed := shortfall(stock()):
        raise ValidationError(needed)
    run = Run(started_by=admin, parent=None if afresh else in_use(), seconds=seconds, steps=steps)
    return _queue(run, "started training the reader")


def import_model(admin: User, file: File) -> Run:
    """The file is only stored here. A trainer opens it, and fails the run with the cause if it is bad."""
    if file.size > MAX_MODEL_BYTES:
        raise ValidationError(f"This file is over {MAX_MODEL_BYTES // 10**6} MB, so it is not a Penmark reader.")
    run = Run(kind=Run.Kind.IMPORT, started_by=admin)
    drafts.store(run.upload, file)
    try:
        return _queue(run, "imported a reader")
    except ValidationError:
        files.discard([run.upload.name])
        raise


def check_again(admin: User, version: Version) -> Run:
    """Puts it through the gate against the model now in use, on today's samples."""
    if version == in_use():
        raise ValidationError(f"{version} is in use, so there is nothing to compare it with.")
    return _queue(Run(kind=Run.Kind.CHECK, started_by=admin, version=version), "tested again the reader's")


def _queue(run: Run, action: str) -> Run:
    try:
        with transaction.atomic():
            run.save()
            Notice.objects.filter(kind=Notice.Kind.RUN).delete()
            audit.record(run.started_by, action, run.version)
            wake_trainer(do_waiting_runs)
    except IntegrityError as error:
        raise ValidationError(f"{run.get_kind_display()} is under way already. Wait for it, or cancel it.") from error
    return run


def cancel(admin: User, run: Run) -> None:
    if not end(unfinished().filter(pk=run.pk), Run.State.CANCELLED):
        raise ValidationError("That run has ended already.")
    audit.record(admin, "cancelled the reader's", run)


@transaction.atomic
def end(runs: QuerySet[Run], state: Run.State, problem: str = "") -> Run | None:
    """The run that was ended, if `runs` still has one. Its trainer finds out when it next reports."""
    if run := runs.select_for_update().first():
        files.discard([run.upload.name])
        run.state, run.problem, run.finished, run.upload = state, problem[:300], timezone.now(), ""
        run.save()
    return run


def new_samples() -> int:
    """How many have come since the last training that finished."""
    last = Run.objects.filter(kind=Run.Kind.TRAIN, state=Run.State.DONE).first()
    to_train = samples().exclude(HELD_OUT)
    return (to_train.filter(labelled__gt=last.created) if last else to_train).count()


def start_if_due() -> Run | None:
    """The schedule only trains. Promoting is always an admin's choice."""
    schedule = Schedule.objects.exclude(days=0).first()
    if schedule is None:
        return None
    lately = Run.objects.filter(kind=Run.Kind.TRAIN, created__gt=timezone.now() - timedelta(days=schedule.days))
    if lately.exists() or new_samples() < schedule.new_samples:
        return None
    try:
        return start_run(None)
    except ValidationError:  # There is too little to test on, or another trainer was first.
        return None
