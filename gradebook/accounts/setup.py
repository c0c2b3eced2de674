"""The first account. Its code is printed where the server was started, so only that person has it."""

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.crypto import salted_hmac


def needs_setup() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_code() -> str:
    return salted_hmac("setup", "admin", algorithm="sha256").hexdigest()[:20]


def setup_path() -> str:
    return reverse("setup", query={"code": setup_code()})
