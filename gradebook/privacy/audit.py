"""The audit log: who did what to whose records."""

from django.contrib.auth.models import User
from django.db.models import Model

from gradebook.privacy.models import Entry


def record(teacher: User | None, action: str, subject: Model | None = None) -> None:
    """Log "`teacher` `action` `subject`", as in "ms-okafor exported the marks of 4B". None is Penmark itself.

    The action is kept for good, so it holds nothing that anyone typed. The subject's name is looked up when the log
    is shown. Call this before deleting the subject.
    """
    kind, number = (subject._meta.label_lower, str(subject.pk)) if subject else ("", "")
    Entry.objects.create(teacher=teacher, action=action, kind=kind, number=number)
