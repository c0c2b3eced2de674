"""What a trainer does with a run: get a candidate, put it through the gate, and keep it as a version."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from django.core.files import File
from django.db import transaction

from gradebook.operating import drafts
from gradebook.practice import bank
from gradebook.retraining import claims
from gradebook.retraining.gate import Tested, put_to_test
from gradebook.retraining.importing import imported
from gradebook.retraining.models import Crop, Example, Notice, Run, Version
from gradebook.retraining.runs import end
from gradebook.retraining.samples import CHILD, HELD_OUT, samples
from gradebook.retraining.serving import image_of, weights_of
from gradebook.retraining.versions import id_of
from recognition.reader.modelfile import export_of, model_info
from recognition.training.corpus import Sample
from recognition.training.loop import Progress, TrainingFailed, train
from recognition.training.recipe import fine_tuning

MOST_SAMPLES = 20_000  # The latest.
MOST_POINTS = 150

NO_SAMPLES = "The samples were removed before the run could start."
LEARNT_NOTHING = "The computer was too busy for the reader to learn anything. Try a longer run, or a quieter time."


def do(run: Run, folder: Path) -> None:
    if run.version:
        _keep(run, run.version, put_to_test(weights_of(run.version)))
    elif run.kind == Run.Kind.IMPORT:
        _keep(run, Version(origin=Version.Origin.IMPORTED), put_to_test(imported(run, folder)))
    else:
        _train(run, folder)


def _train(run: Run, folder: Path) -> None:
    to_train = samples().filter(labelled__lte=run.created).exclude(HELD_OUT).annotate(writer=CHILD).defer("reading")
    crops = list(to_train.order_by("-pk")[:MOST_SAMPLES])
    if not crops:
        raise TrainingFailed(NO_SAMPLES)
    # A step for each sample is about ten passes. More learns these crops by heart, and reads other hands worse.
    recipe = replace(fine_tuning(weights_of(run.parent), run.seconds), steps=run.steps or len(crops))
    languages = {"en", *to_train.order_by().values_list("answer__question__worksheet__language", flat=True).distinct()}
    words = [word for language in sorted(languages) for word in bank.levels(language)]
    corpus = [Sample(image_of(crop), crop.label, str(crop.writer)) for crop in crops]
    # If a sample has gone or changed since a checkpoint, or Penmark was upgraded, the run starts over.
    inputs = [(crop.pk, crop.label) for crop in crops], words, recipe, id_of(run.parent)
    folder /= hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
    run.curve = run.curve if folder.exists() else []
    weights = train(corpus, words, recipe, folder, partial(_report, run))
    if not claims.ours(run).update(seconds_left=0):
        raise claims.NoLongerOurs
    if model_info(weights).id == id_of(run.parent):
        raise TrainingFailed(LEARNT_NOTHING)

    tested = put_to_test(weights, recalibrate=True)
    used = {name: value for name, value in asdict(recipe).items() if not isinstance(value, Path | None)}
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
        raise claims.NoLongerOurs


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
            raise claims.NoLongerOurs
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
        result = "is ready for you to look at" if version.gate == Version.Gate.PASSED else "did not pass its tests"
        Notice.tell(Notice.Kind.RUN, f"{version} of the reader {result}.")
