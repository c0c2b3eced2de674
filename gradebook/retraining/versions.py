"""Which model is in use, and what an admin can do about it. A refusal is a ValidationError that says why."""

from typing import IO

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from gradebook.privacy import audit
from gradebook.retraining.models import Notice, Promotion, Version
from recognition.reader.modelfile import model_info


def standing() -> Promotion | None:
    return Promotion.objects.filter(rolled_back=False).select_related("version").first()


def in_use() -> Version | None:
    """None is the model that ships with this release, whichever that is."""
    return promotion.version if (promotion := standing()) else None


def id_of(version: Version | None) -> str:
    return version.model_id if version else model_info().id


def obstacle(version: Version) -> str:
    """Why it can't be promoted now, if it can't."""
    current = in_use()
    if version == current:
        return "It is in use already."
    if version.gate != Version.Gate.PASSED:
        return "It has not passed the tests."
    if version.compared_with != id_of(current):
        return "It was tested against a reader that is no longer in use. Test it again."
    return ""


@transaction.atomic
def promote(admin: User, version: Version | None) -> None:
    """None goes back to the shipped model, which needs no test. No mark changes."""
    _take_turns()
    if version:
        version.refresh_from_db()
        if why := obstacle(version):
            raise ValidationError(f"{version} can't be promoted. {why}")
    elif in_use() is None:
        raise ValidationError("The reader that comes with Penmark is in use already.")
    Promotion.objects.create(version=version)
    Notice.objects.filter(kind__in=[Notice.Kind.RUN, Notice.Kind.LOADING]).delete()
    audit.record(admin, "promoted the reader's" if version else "went back to the shipped reader", version)


@transaction.atomic
def roll_back(admin: User, seen: int | None = None) -> Version | None:
    """Undoes the latest promotion, and returns what is then in use. With `seen`, only if that is still the latest."""
    _take_turns()
    promotion = standing()
    if promotion is None:
        raise ValidationError("There is nothing to roll back.")
    if seen not in (None, promotion.pk):
        raise ValidationError("The reader in use changed while you were looking, so nothing was rolled back.")
    promotion.rolled_back = True
    promotion.save()
    Notice.objects.filter(kind=Notice.Kind.LOADING).delete()
    audit.record(
        admin, "rolled back the reader's" if promotion.version else "rolled the reader back", promotion.version
    )
    return in_use()


def _take_turns() -> None:
    """The oldest version's row stands for them all."""
    Version.objects.select_for_update(no_key=True).order_by("pk").first()


def export_model(admin: User, version: Version) -> tuple[IO[bytes], str]:
    """The open safetensors file, and a name for it."""
    try:
        file = version.weights.open("rb")
    except OSError as error:
        raise ValidationError(f"The file of {version} is missing from Penmark's storage.") from error
    audit.record(admin, "exported the reader's", version)
    return file, f"penmark-reader-{version.model_id}.safetensors"
