"""Limits on typed codes. They count by browser, never by address: behind a proxy a whole school has one.

A guesser can pose as any number of new browsers, so those share one allowance. A browser where a card has been used
draws on that card's allowance instead, which no stranger can use up. docs/students.md has the arithmetic.
"""

import hashlib
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from gradebook.assigning.models import CODE_LETTERS, typed_code
from gradebook.feedback.cards import valid_cards
from gradebook.feedback.models import CODE_LENGTH, Card, WrongCode

WINDOW = timedelta(minutes=10)
TRIES_A_BROWSER = 10
TRIES_A_CARD = 30
TRIES_FOR_NEW_BROWSERS = 500


class NoCardError(Exception):
    """Says why, in words for a child."""

    status = 403


class TooManyTriesError(NoCardError):
    status = 429


def scanned_card(token: str) -> Card:
    """Never limited: a token has 128 random bits."""
    if token.isprintable() and (card := valid_cards().filter(token=token).first()):
        return card
    raise NoCardError("That card does not work any more. Ask your teacher for a new one.")


def typed_card(request: HttpRequest, text: str) -> Card:
    code = typed_code(text)
    # What could be nobody's code is no guess, and costs no try.
    if len(code) != CODE_LENGTH:
        raise NoCardError(f"The code on your card has {CODE_LENGTH} letters and numbers. Look again.")
    if strange := [each for each in code if each not in CODE_LETTERS]:
        raise NoCardError(f"There is no {strange[0]} in your code. Look again.")
    if card := _try(request, code):
        return card
    raise NoCardError("That is not quite your code. Look again.")


@transaction.atomic
def _try(request: HttpRequest, code: str) -> Card | None:
    browser = hashlib.sha256(request.META.get("CSRF_COOKIE", "").encode()).hexdigest()
    known_by = valid_cards().filter(pk=request.get_signed_cookie(_cookie_name(), default="0")).first()
    WrongCode.objects.filter(at__lte=timezone.now() - WINDOW).delete()
    allowance = TRIES_A_CARD if known_by else TRIES_FOR_NEW_BROWSERS
    if (
        WrongCode.objects.filter(browser=browser).count() >= TRIES_A_BROWSER
        or WrongCode.objects.filter(known_by=known_by).count() >= allowance
    ):
        raise TooManyTriesError("That is a lot of tries. Scan your card, or wait ten minutes.")
    card = valid_cards().filter(code=code).first()
    if card is None:
        WrongCode.objects.create(browser=browser, known_by=known_by, at=timezone.now())
    return card


def remember_browser(response: HttpResponse, card: Card) -> None:
    """The cookie opens nothing. It only chooses the allowance."""
    response.set_signed_cookie(
        _cookie_name(),
        str(card.pk),
        max_age=timedelta(days=365),
        path=reverse("student-sign-in"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _cookie_name() -> str:
    return f"{settings.SESSION_COOKIE_NAME}-known"
