"""Removing stored files along with the records that name them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import FileField, Model, QuerySet
from django.utils import timezone

from gradebook.privacy.models import Discarded, Hold

LONGEST_HOLD = timedelta(hours=12)  # A backup that was killed never lets go.
AT_ONCE = 200


def file_fields(model: type[Model]) -> list[str]:
    return [field.name for field in model._meta.concrete_fields if isinstance(field, FileField)]


def discard(names: Iterable[str | None]) -> None:
    """The files go once the transaction commits, and stay if it does not."""
    if rows := Discarded.objects.bulk_create(Discarded(name=name) for name in names if name):
        transaction.on_commit(lambda: remove(rows), robust=True)


def discard_files_of(sender: type[Model], instance: Model, **_: object) -> None:
    """Hears of every deleted record that has a file, however far a deletion cascades."""
    discard(getattr(instance, field).name for field in file_fields(sender))


@transaction.atomic
def empty(records: QuerySet, field: str) -> None:
    """Takes one file from each record, and keeps the record."""
    names = dict(records.exclude(**{field: ""}).select_for_update(of=["self"]).order_by("pk").values_list("pk", field))
    records.model._default_manager.filter(pk__in=names).update(**{field: ""})
    discard(names.values())


def remove(rows: Iterable[Discarded]) -> None:
    rows = list(rows)  # First, or a file that a backup has just listed could be among them.
    if rows and not Hold.objects.filter(until__gt=timezone.now()).exists():
        for start in range(0, len(rows), AT_ONCE):
            for row in (some := rows[start : start + AT_ONCE]):
                default_storage.delete(row.name)
            Discarded.objects.filter(pk__in=[row.pk for row in some]).delete()


@contextmanager
def held() -> Iterator[None]:
    """Inside, every file that the database names stays in storage."""
    hold = Hold.objects.create(until=timezone.now() + LONGEST_HOLD)
    try:
        yield
    finally:
        hold.delete()
        remove(Discarded.objects.all())
