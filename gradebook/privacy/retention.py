"""How long pictures are kept. Marks never depend on them, so marks stay."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from gradebook.models import Answer, Page
from gradebook.privacy import audit, files
from gradebook.privacy.models import Policy
from gradebook.retraining.models import Crop

SPANS = {30: "30 days", 90: "90 days", 180: "6 months", 365: "1 year", 730: "2 years"}
UNWANTED_DAYS = 7
PAGES_AT_ONCE = 200


def image_days() -> int | None:
    return Policy.objects.values_list("image_days", flat=True).first()


@transaction.atomic
def keep_images_for(admin: User, days: int | None) -> None:
    Policy.objects.update_or_create(pk=1, defaults={"image_days": days})
    audit.record(admin, f"chose to keep pictures {f'for {SPANS[days]}' if days else 'until they are deleted'}")


def older_than(days: int) -> QuerySet[Page]:
    """Pages that still have a picture. A teacher's blank worksheet has none of this kind."""
    old = Page.objects.filter(upload__received__lt=timezone.now() - timedelta(days=days))
    return old.exclude(picture="").exclude(state=Page.State.WAITING).filter(upload__blank_for=None)


def remove_unwanted_pictures() -> None:
    """Those that were set aside as nobody's. No page shows them, and no child's deletion could find them."""
    files.empty(older_than(UNWANTED_DAYS).filter(work=None, state=Page.State.SET_ASIDE), "picture")


def remove_old_pictures() -> None:
    removed = 0
    while (days := image_days()) and (ids := list(older_than(days).values_list("pk", flat=True)[:PAGES_AT_ONCE])):
        with transaction.atomic():
            pages = Page.objects.filter(pk__in=ids)
            Answer.objects.filter(page__in=ids).update(box=None)
            Crop.objects.filter(answer__page__in=ids).only("pk").delete()
            pages.filter(state__in=Page.IN_TRAY).update(state=Page.State.SET_ASIDE)
            pages.update(scan=None)
            files.empty(pages, "picture")
            files.empty(pages, "source")
        removed += len(ids)
    if removed:
        audit.record(None, f"removed {removed:,} picture{pluralize(removed)} older than the school keeps")
