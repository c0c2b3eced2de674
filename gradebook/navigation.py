from django.conf import settings
from django.http import HttpRequest

from gradebook.access import teacher_of, visible
from gradebook.models import Page


def navigation(request: HttpRequest) -> dict[str, object]:
    """What the top of every page shows. The tray is counted only if a template asks."""
    return {
        "demo": settings.PENMARK_DEMO,
        "tray_count": lambda: visible(Page, teacher_of(request)).filter(state__in=Page.IN_TRAY).count(),
    }
