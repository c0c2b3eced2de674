"""The audit log: who did what to whose records."""

from collections.abc import Sequence

from django.apps import apps
from django.contrib.auth.models import User
from django.db.models import Model

from gradebook.privacy.models import LONGEST_ACTION, Entry


def record(teacher: User | None, action: str, subject: Model | None = None) -> None:
    """Log "`teacher` `action` `subject`", as in "ms-okafor exported the marks of 4B". None is Penmark itself.

    The action is kept for good, so it holds nothing that anyone typed. The subject's name is looked up when the log
    is shown. Call this before deleting the subject.
    """
    kind, number = (subject._meta.label_lower, str(subject.pk)) if subject else ("", "")
    Entry.objects.create(teacher=teacher, action=action[:LONGEST_ACTION], kind=kind, number=number)


def with_subjects(entries: Sequence[Entry]) -> list[tuple[Entry, str]]:
    """Each with its subject's name today, or only a number if it has been deleted."""
    names: dict[tuple[str, str], str] = {}
    for kind in {entry.kind for entry in entries} - {""}:
        model, numbers = apps.get_model(kind), {entry.number for entry in entries if entry.kind == kind}
        found = {str(each.pk): str(each) for each in model._default_manager.filter(pk__in=numbers)}
        names |= {(kind, each): found.get(each, f"{model._meta.verbose_name} no. {each}") for each in numbers}
    return [(entry, names.get((entry.kind, entry.number), "")) for entry in entries]
