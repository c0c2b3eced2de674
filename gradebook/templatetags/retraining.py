from django import template
from django.db.models import QuerySet

from gradebook.models import Assignment
from gradebook.retraining.labels import text_of
from gradebook.retraining.models import Crop, Notice, Rereading
from gradebook.retraining.rereads import unreviewed
from gradebook.retraining.versions import id_of, in_use
from recognition.reader.reading import Reading

register = template.Library()


@register.simple_tag
def reader_notices() -> QuerySet[Notice]:
    return Notice.objects.filter(seen=False)


@register.simple_tag
def to_reread(assignment: Assignment) -> int:
    return unreviewed(assignment, id_of(in_use())).count()


@register.filter
def is_being_reread(assignment: Assignment) -> bool:
    return Rereading.objects.filter(work__assignment=assignment).exists()


@register.filter
def as_read(crop: Crop) -> str:
    return text_of(Reading.from_bytes(crop.reading))
