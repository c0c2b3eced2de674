"""Storing a file ahead of its record, so that a crash between the two leaves no child's photo behind."""

from datetime import timedelta

from django.apps import apps
from django.core.files import File
from django.db import transaction
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from gradebook.operating.models import Draft
from gradebook.privacy.files import discard, file_fields

SETTLED_AFTER = timedelta(hours=1)
AT_ONCE = 5_000


def store(place: FieldFile, content: File) -> None:
    """Call this outside the transaction that saves the record. A slow disk or bucket then holds no lock, either."""
    draft = Draft.objects.create(name=place.field.generate_filename(place.instance, "file"))
    setattr(place.instance, place.field.attname, place.storage.save(draft.name, content))


def discard_abandoned() -> None:
    old = Draft.objects.filter(stored__lt=timezone.now() - SETTLED_AFTER)
    while names := dict(old.values_list("pk", "name")[:AT_ONCE]):
        abandoned = set(names.values())
        for model in apps.get_models():
            for field in file_fields(model):
                named = model._base_manager.filter(**{f"{field}__in": names.values()})
                abandoned -= set(named.order_by().values_list(field, flat=True))
        with transaction.atomic():
            discard(abandoned)
            Draft.objects.filter(pk__in=names).delete()
