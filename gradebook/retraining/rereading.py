"""What a trainer does when a teacher asks for unreviewed answers to be read again."""

import logging

from django.db import InterfaceError, OperationalError, transaction

from gradebook.marking.marks import locked, settle, tally
from gradebook.marking.models import Outcome
from gradebook.models import Work
from gradebook.retraining.models import Rereading
from gradebook.retraining.rereads import unreviewed
from gradebook.retraining.serving import image_of, shared_reader
from recognition.reader.reading import Reading

log = logging.getLogger(__name__)


def reread_next() -> bool:
    """False when nothing was waiting."""
    wish = Rereading.objects.select_related("work__assignment").first()
    if wish is None:
        return False
    try:
        _reread(wish.work)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        log.exception("Work %s could not be read again, and keeps its marks.", wish.pk)
    wish.delete()
    return True


def _reread(work: Work) -> None:
    reader = shared_reader()
    waiting = unreviewed(work.assignment, reader.model_id).filter(work=work)
    read = {
        (answer.pk, answer.version): Reading.joined(reader.read([image_of(crop) for crop in answer.crops.all()]))
        for answer in waiting.prefetch_related("crops")
    }
    with transaction.atomic():
        for held in locked(Work.objects.filter(pk=work.pk)):
            for answer in waiting.select_related("question", "ink"):
                if (reading := read.get((answer.pk, answer.version))) is None:
                    continue  # A new photo has come meanwhile.
                answer.work, earlier = held, answer.verdict
                answer.ink.reading, answer.ink.model_id = reading.to_bytes(), reader.model_id
                settle(answer)
                if Outcome.REVIEW not in (earlier, answer.verdict) and answer.verdict != earlier:
                    answer.ink.doubtful = True  # Where two models give opposite marks, the teacher decides.
                    settle(answer)
                answer.spot_check &= answer.outcome != Outcome.REVIEW
                answer.version += 1
                answer.ink.save()
                answer.save()
            tally(held)
