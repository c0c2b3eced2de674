"""A class whose synthetic handwriting goes straight to the real reader, which saves photographing every sheet."""

from uuid import uuid4

import numpy as np
from django.core.files.base import ContentFile
from django.db import transaction
from PIL import Image

from gradebook.marking.decisions import Decision, decide
from gradebook.marking.models import Action
from gradebook.marking.recording import ReadAnswer, record_marks
from gradebook.models import Page, Upload
from gradebook.retraining.comparison import Comparison, Paired
from gradebook.retraining.models import Version
from gradebook.retraining.serving import shared_reader
from gradebook.retraining.versions import id_of, in_use
from recognition.reader.modelfile import SHIPPED, export_of, model_info
from recognition.reader.reading import Reading
from recognition.training.pen import Hand
from tests.classroom import CLEAR_HAND, answers_of, give, make_class, teacher_of

NAMES = ["Ada", "Ben", "Cy", "Di", "Ed", "Flo", "Gus"]  # Ben and Gus are the second and the seventh: held out.
TAUGHT = ["friend", "because", "people", "believe", "answer", "different", "remember", "enough", "minute", "special"]


def write(work, texts, hand=CLEAR_HAND, doubtful=False):
    """The student's answers, once marked. A text with a line break in it takes two lines."""
    pen, rng, reader = Hand(hand), np.random.default_rng(hand), shared_reader()
    upload = Upload.objects.create(teacher=teacher_of(work), batch=uuid4(), name="synthetic.jpg")
    page = Page(upload=upload, work=work, state=Page.State.MARKED)
    page.picture.save("picture", ContentFile(b""), save=False)
    with page.picture.open("wb") as file:
        Image.new("RGB", (200, 50), "white").save(file, "JPEG")
    page.save()
    found = []
    for question, text in zip(work.questions(), texts, strict=True):
        inks = [pen.write(line, rng) for line in text.splitlines()]
        readings = reader.read(inks)
        lines = list(zip(inks, readings, strict=True))
        found.append(ReadAnswer(question.pk, (0, 0, 1, 1), Reading.joined(readings), doubtful, lines))
    with transaction.atomic():
        record_marks(work, page, found, reader.model_id)
    return answers_of(work)


def mark_all_right(answers):
    decide(teacher_of(answers[0].work), {each.pk: each.version for each in answers}, Decision(Action.RIGHT))


def comparison(**changes):
    """A modest gain, unless changed."""
    figures = {
        "samples": 200,
        "students": 4,
        "letters": Paired(60, 30, 1000, better=25, worse=3),
        "wrong_marks": Paired(6, 4, 200, better=3, worse=1),
        "review": Paired(100, 85, 1000, better=20, worse=5),
        "corrected": Paired(5, 5, 1000, better=2, worse=2),
        "let_through": Paired(9, 8, 1000, better=3, worse=2),
        "answers_a_class": 600,
    }
    return Comparison(**figures | changes)


def stored_version(weights=SHIPPED, **changes):
    """A version with made-up figures, for tests of what is done with one."""
    figures = comparison(**changes)
    version = Version(origin="imported", gate=figures.gate, figures=figures.as_dict(), compared_with=id_of(in_use()))
    version.model_id = model_info(weights).id
    version.weights.save("weights", ContentFile(weights.read_bytes()), save=False)
    version.export.save("export", ContentFile(export_of(weights).read_bytes()))
    return version


def stock_up(teacher, written, verify):
    """The least that a run needs. `written` gives what a child writes for a key, and `verify` is the teacher."""
    assignment = give(make_class(teacher, NAMES), "\n".join(TAUGHT * 5))
    for hand, work in enumerate(assignment.works.all()):
        verify(write(work, [written(word, at) for at, word in enumerate(TAUGHT * 5)], hand))
    return assignment
