"""A trainer takes the next run, and sees that it ends in a version or in a message."""

import logging
import shutil
from pathlib import Path

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction

from gradebook.retraining import claims
from gradebook.retraining.models import Notice, Run
from gradebook.retraining.runs import end, unfinished
from recognition.reader.modelfile import UnusableModel
from recognition.training.recipe import TrainingFailed

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3

KEEPS_CRASHING = "The trainer stopped each time it tried this. The computer may be short of memory."
UNEXPECTED = "Something went wrong in Penmark during this run. The server's log has the details."


def do_next_run() -> bool:
    """False when nothing was waiting."""
    with claims.claimed() as run:
        if run is None:
            return False
        try:
            _do(run)
        except claims.NoLongerOurs:
            pass
        except (TrainingFailed, UnusableModel) as error:
            _fail(run, str(error))
        except (OperationalError, InterfaceError):
            raise  # The database is at fault. The run is found again when its claim lapses.
        except Exception:
            log.exception("%s of the reader failed.", run)
            _fail(run, UNEXPECTED)
        _clear_checkpoints()
    return True


def _do(run: Run) -> None:
    if run.attempts > MAX_ATTEMPTS:
        raise TrainingFailed(KEEPS_CRASHING)
    from gradebook.retraining import training  # Only now, so that a torch that will not load fails the run.

    folder = _checkpoints() / run.key.hex
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    training.do(run, folder)


@transaction.atomic
def _fail(run: Run, problem: str) -> None:
    if end(claims.ours(run), Run.State.FAILED, problem):
        Notice.tell(Notice.Kind.RUN, f"{run.get_kind_display()} the reader did not work.")


def _checkpoints() -> Path:
    return Path(settings.PENMARK_DATA, "cache", "runs")


def _clear_checkpoints() -> None:
    wanted = {key.hex for key in unfinished().values_list("key", flat=True)}
    for folder in _checkpoints().glob("*"):
        if folder.name not in wanted:
            shutil.rmtree(folder, ignore_errors=True)
