"""Letting a phone in with a QR code, and shutting it out again."""

import base64
import secrets
from datetime import timedelta
from uuid import UUID

import zxingcpp
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from gradebook.address import shared_address
from gradebook.models import Phone

TIME_TO_SCAN = timedelta(minutes=5)
TIME_TO_SHOOT = timedelta(minutes=30)


def allowed() -> QuerySet[Phone]:
    return Phone.objects.filter(expires__gt=timezone.now(), teacher__is_active=True)


@transaction.atomic
def invite(teacher: User, batch: UUID) -> Phone:
    """A batch has one phone at a time."""
    end(teacher, batch)
    return teacher.phones.create(batch=batch, token=secrets.token_urlsafe(16), expires=timezone.now() + TIME_TO_SCAN)


def end(teacher: User, batch: UUID) -> None:
    allowed().filter(teacher=teacher, batch=batch).update(expires=timezone.now())


def join(code: str) -> str | None:
    """Swaps the QR code's token for the phone's own. A code on a screen is seen by a whole class, so it works once."""
    token = secrets.token_urlsafe(16)
    unused = _with_token(code).filter(joined=False)
    return token if unused.update(token=token, joined=True, expires=timezone.now() + TIME_TO_SHOOT) else None


def joined(token: str) -> Phone | None:
    return _with_token(token).filter(joined=True).select_related("teacher").first()


def qr_image(phone: Phone) -> str:
    """As a data URL. The token follows a #, which reaches neither a log nor a Referer header."""
    link = f"{shared_address()}{reverse('phone')}#{phone.token}"
    svg = zxingcpp.write_barcode_to_svg(zxingcpp.create_barcode(link, zxingcpp.BarcodeFormat.QRCode), scale=8)
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _with_token(token: str) -> QuerySet[Phone]:
    return allowed().filter(token=token) if token.isprintable() else Phone.objects.none()
