"""After a promotion, a teacher may have what nobody has reviewed read again. Nothing is read again unasked."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from gradebook.marking.queue import UNDECIDED, answers_in
from gradebook.models import Answer, Assignment
from gradebook.retraining.models import Crop, Rereading
from gradebook.retraining.tasks import reread_waiting_work, wake_trainer
from gradebook.retraining.versions import id_of, in_use


def unreviewed(assignment: Assignment, model_id: str) -> QuerySet[Answer]:
    """Those that another model read, and whose crops are still kept."""
    has_crops = Exists(Crop.objects.filter(answer=OuterRef("pk")))
    return answers_in(assignment).filter(UNDECIDED, has_crops).exclude(ink__model_id=model_id)


@transaction.atomic
def ask_to_reread(assignment: Assignment) -> None:
    works = set(unreviewed(assignment, id_of(in_use())).values_list("work", flat=True))
    Rereading.objects.bulk_create([Rereading(work_id=work) for work in works], ignore_conflicts=True)
    wake_trainer(reread_waiting_work)
