"""What an admin does to teachers' accounts. With no mail server, the admin passes each link on."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode

from gradebook.privacy import audit

LAST_ADMIN = "Penmark needs an admin who can sign in. Make someone else an admin first."


@transaction.atomic
def invite(admin: User, teacher: User) -> str:
    """Saves the new account, which has no password until its link is used."""
    teacher.set_unusable_password()
    teacher.save()
    audit.record(admin, "invited the admin" if teacher.is_superuser else "invited", teacher)
    return _link(teacher)


@transaction.atomic
def reset_password(admin: User, teacher: User) -> str:
    """The old password stops at once, with any earlier link: it may be in the wrong hands."""
    if not teacher.is_active:
        raise ValidationError(f"Reactivate {teacher} first.")
    if teacher == admin:
        raise ValidationError("Change your own password on your account page.")
    teacher.set_unusable_password()
    teacher.save(update_fields=["password"])
    shut_out(teacher)
    audit.record(admin, "made a link to set the password of", teacher)
    return _link(teacher)


@transaction.atomic
def deactivate(admin: User, teacher: User) -> None:
    _keep_an_admin_besides(teacher)
    teacher.is_active = False
    if not teacher.has_usable_password():
        teacher.set_unusable_password()  # A link is signed with the stored password, so this cancels it.
    teacher.save(update_fields=["is_active", "password"])
    shut_out(teacher)
    audit.record(admin, "deactivated", teacher)


@transaction.atomic
def reactivate(admin: User, teacher: User) -> None:
    teacher.is_active = True
    teacher.save(update_fields=["is_active"])
    audit.record(admin, "reactivated", teacher)


@transaction.atomic
def set_admin(admin: User, teacher: User, is_admin: bool) -> None:
    if not is_admin:
        _keep_an_admin_besides(teacher)
    teacher.is_superuser = teacher.is_staff = is_admin
    teacher.save(update_fields=["is_superuser", "is_staff"])
    audit.record(admin, "made an admin of" if is_admin else "took admin rights from", teacher)


@transaction.atomic
def hand_over(admin: User, teacher: User, successor: User) -> None:
    """Their classes, their worksheets and the pages in their tray."""
    if successor == teacher or not successor.is_active:
        raise ValidationError("Choose another teacher, whose account is active.")
    for school_class in teacher.classes.all():
        school_class.teachers.add(successor)
        school_class.teachers.remove(teacher)
        audit.record(admin, f"handed from {teacher} to {successor} the class", school_class)
    teacher.worksheets.update(owner=successor)
    teacher.uploads.update(teacher=successor)


def shut_out(teacher: User) -> None:
    """Ends their sessions, API tokens and paired phones for good, whatever becomes of the account."""
    sessions = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [each.pk for each in sessions.iterator() if each.get_decoded().get("_auth_user_id") == str(teacher.pk)]
    Session.objects.filter(pk__in=theirs).delete()
    teacher.api_tokens.all().delete()
    teacher.phones.update(expires=timezone.now())


def _link(teacher: User) -> str:
    number = urlsafe_base64_encode(force_bytes(teacher.pk))
    return reverse("set-password", args=[number, default_token_generator.make_token(teacher)])


def _keep_an_admin_besides(teacher: User) -> None:
    # Locked, so that two admins can't remove each other at once.
    admins = User.objects.filter(is_superuser=True, is_active=True).select_for_update(no_key=True).order_by("pk")
    if teacher in admins and not any(each != teacher and each.has_usable_password() for each in admins):
        raise ValidationError(LAST_ADMIN)
