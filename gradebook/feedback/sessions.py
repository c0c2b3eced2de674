"""A student's session. Students are not Django users, so to every teacher's page they are strangers."""

from collections.abc import Callable, Mapping
from functools import wraps

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect

from gradebook.feedback.cards import valid_cards
from gradebook.models import Card, Student

IDLE_SECONDS = 20 * 60


def start_session(request: HttpRequest, card: Card) -> None:
    end_session(request)
    now = timezone.now()
    request.session.update({"card": card.token, "seen": now.timestamp()})
    request.session.set_expiry(0)  # The cookie goes when the browser closes.
    Card.objects.filter(pk=card.pk).update(last_used=now)


def end_session(request: HttpRequest) -> None:
    """Whoever's it is, with any notices that were waiting for them."""
    list(messages.get_messages(request))
    logout(request)


def student_of(request: HttpRequest) -> Student | None:
    # Django carries a stranger's session over when a teacher signs in, card and all.
    if "card" not in request.session or request.user.is_authenticated:
        return None
    now = timezone.now().timestamp()
    card = valid_cards().filter(token=request.session["card"]).first()
    idle = now - request.session["seen"]
    if card is None or idle > IDLE_SECONDS:
        end_session(request)
        return None
    if idle > 10:  # Not one write for each picture on a page.
        request.session["seen"] = now
    return card.student


def for_students(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Calls the view with the student who is signed in."""

    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest, **ids: int) -> HttpResponse:
        if (student := student_of(request)) is None:
            way_in = reverse("student-sign-in")
            return HttpResponseClientRedirect(way_in) if "HX-Request" in request.headers else redirect(way_in)
        try:
            return view(request, student, **ids)
        except Http404:
            return student_page(request, student, "nothing", {}, status=404)

    return guarded


def student_page(
    request: HttpRequest, student: Student, name: str, context: Mapping[str, object], status: int = 200
) -> HttpResponse:
    framed = {"student": student, "idle_seconds": IDLE_SECONDS, **context}
    return render(request, f"feedback/{name}.html", framed, status=status)
