"""What a trainer does with a run: get a candidate, put it through the gate, and keep it as a version."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F

from gradebook.operating import drafts
from gradebook.practice import bank
from gradebook.retraining import claims
from gradebook.retraining.gate import Tested, put_to_test
from gradebook.retraining.importing import imported
from gradebook.retraining.models import Crop, Example, Notice, Run, Version
from gradebook.retraining.runs import end, unfinished
from gradebook.retraining.samples import HELD_OUT, STUDENT, samples
from gradebook.retraining.serving import image_of, weights_of
from gradebook.retraining.versions import id_of
from recognition.reader.modelfile import UnusableModel, export_of, model_info
from recognition.training.corpus import Sample
from recognition.training.loop import Progress, TrainingFailed, train
from recognition.training.recipe import fine_tuning

log = logging.getLogger(__name__)

MOST_SAMPLES = 20_000  # The latest.
MOST_POINTS = 150
MAX_ATTEMPTS = 3

KEEPS_CRASHING = "The trainer stopped each time it tried this. The computer may be short of memory."
UNEXPECTED = "Something went wrong in Penmark during this run. The server's log has the details."
NO_SAMPLES = "The samples were removed before the run could start."


class NoLongerOurs(Exception):
    """The run was cancelled, or another trainer has taken it over."""


def do_next_run() -> bool:
    """False when nothing was waiting."""
    with claims.claimed() as run:
        if run is None:
            return False
        try:
            _do(run)
        except NoLongerOurs:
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
    folder = _checkpoints() / run.key.hex
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if run.version:
        _keep(run, run.version, put_to_test(weights_of(run.version)))
    elif run.kind == Run.Kind.IMPORT:
        _keep(run, Version(origin=Version.Origin.IMPORTED), put_to_test(imported(run, folder)))
    else:
        _train(run, folder)


def _train(run: Run, folder: Path) -> None:
    to_train = samples().exclude(HELD_OUT).annotate(writer=F(STUDENT)).defer("reading")
    crops = list(to_train.order_by("-pk")[:MOST_SAMPLES])
    if not crops:
        raise TrainingFailed(NO_SAMPLES)
    recipe = fine_tuning(weights_of(run.parent), run.seconds)
    recipe = replace(recipe, steps=run.steps) if run.steps else recipe
    languages = {"en", *to_train.order_by().values_list("answer__question__worksheet__language", flat=True).distinct()}
    words = [word for language in sorted(languages) for word in bank.levels(language)]
    corpus = [Sample(image_of(crop), crop.label, str(crop.writer)) for crop in crops]
    weights = train(corpus, words, recipe, folder, partial(_report, run))
    if not claims.ours(run).update(seconds_left=0):
        raise NoLongerOurs

    tested = put_to_test(weights, recalibrate=True)
    used = {name: value for name, value in asdict(recipe).items() if not isinstance(value, Path)}
    version = Version(
        origin=Version.Origin.TRAINED,
        parent=run.parent,
        parent_model_id=id_of(run.parent),
        sample_count=len(crops),
        settings=used | {"temperature": tested.temperature},
    )
    _keep(run, version, tested, [crop.pk for crop in crops])


def _report(run: Run, progress: Progress) -> None:
    """A resumed run goes over a little ground again. Only new ground shows that it is not crashing in a loop."""
    if not run.curve or progress.seconds >= run.curve[-1][0] + run.seconds / MOST_POINTS:
        run.curve.append([round(progress.seconds, 1), round(progress.loss, 4)])
        run.attempts = 1
    if not claims.ours(run).update(curve=run.curve, seconds_left=progress.seconds_left, attempts=run.attempts):
        raise NoLongerOurs


def _keep(run: Run, version: Version, tested: Tested, trained_on: Sequence[int] = ()) -> None:
    if version.pk is None:
        version.model_id = model_info(tested.weights).id
        for field, path in ((version.weights, tested.weights), (version.export, export_of(tested.weights))):
            with path.open("rb") as file:
                drafts.store(field, File(file))
    version.gate, version.figures = tested.comparison.gate, tested.comparison.as_dict()
    version.compared_with = tested.compared_with
    with transaction.atomic():
        if end(claims.ours(run), Run.State.DONE) is None:
            raise NoLongerOurs
        version.save()
        Run.objects.filter(pk=run.pk).update(version=version)
        # A student may have been deleted meanwhile.
        mentioned = [*trained_on, *(example.crop_id for example in tested.examples)]
        still_here = set(Crop.objects.filter(pk__in=mentioned).values_list("pk", flat=True))
        version.samples.add(*still_here.intersection(trained_on))
        version.examples.all().delete()
        for example in tested.examples:
            example.version = version
        Example.objects.bulk_create(example for example in tested.examples if example.crop_id in still_here)
        passed = version.gate == Version.Gate.PASSED
        _tell(f"{version} of the reader {'is ready for you to look at' if passed else 'did not pass its tests'}.")


@transaction.atomic
def _fail(run: Run, problem: str) -> None:
    if end(claims.ours(run), Run.State.FAILED, problem):
        _tell(f"{run.get_kind_display()} the reader did not work.")


def _tell(text: str) -> None:
    Notice.objects.update_or_create(kind=Notice.Kind.RUN, defaults={"text": text, "seen": False})


def _checkpoints() -> Path:
    return Path(settings.PENMARK_DATA, "cache", "runs")


def _clear_checkpoints() -> None:
    wanted = {key.hex for key in unfinished().values_list("key", flat=True)}
    for folder in _checkpoints().glob("*"):
        if folder.name not in wanted:
            shutil.rmtree(folder, ignore_errors=True)
