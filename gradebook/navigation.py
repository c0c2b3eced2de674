from django.conf import settings
from django.http import HttpRequest

from gradebook.access import teacher_of, visible
from gradebook.assigning.giving import unchecked
from gradebook.models import Page


def navigation(request: HttpRequest) -> dict[str, object]:
    """What any page may show. Nothing is looked up unless its template asks."""
    return {
        "demo": settings.PENMARK_DEMO,
        "unchecked": lambda: unchecked(teacher_of(request)),
        "tray_count": lambda: visible(Page, teacher_of(request)).filter(state__in=Page.IN_TRAY).count(),
    }
