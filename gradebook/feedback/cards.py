"""Issuing sign-in cards, and the address that they carry."""

import secrets
from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from gradebook.address import shared_address
from gradebook.assigning.models import unused_code
from gradebook.feedback.models import CODE_LENGTH, Card
from gradebook.roster.models import SchoolClass, Student
from worksheets.paper.cards import CardFace, render_cards
from worksheets.paper.content import Paper


def valid_cards() -> QuerySet[Card]:
    present = Card.objects.filter(student__has_left=False, student__school_class__archived=None)
    return present.select_related("student__school_class")


def card_for(student: Student) -> Card:
    """Printing again gives the same card, until it is cancelled."""
    codes = {"code": unused_code(Card, CODE_LENGTH), "token": secrets.token_urlsafe(16)}
    return Card.objects.get_or_create(student=student, defaults=codes)[0]


def students_address() -> str:
    """Where students sign in. Empty unless Penmark has an address that works from another device."""
    return shared_address() and shared_address() + reverse("me").rstrip("/")


def card_link(card: Card) -> str:
    """The token follows a #, which browsers send to no server: it reaches neither a log nor a Referer header."""
    return f"{settings.PENMARK_URL}{reverse('student-sign-in')}#{card.token}"


def print_cards(school_class: SchoolClass, students: Iterable[Student]) -> bytes:
    with transaction.atomic():
        cards = {student: card_for(student) for student in students}
    faces = [CardFace(str(student), card.printed_code, card_link(card)) for student, card in cards.items()]
    return render_cards(faces, school_class.name, students_address(), Paper(school_class.paper))
