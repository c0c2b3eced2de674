import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models

PREFIX = "penmark_"  # Lets a secret scanner, or a person, tell what has been pasted where it should not be.


def digest_of(secret: str) -> str:
    """A secret is 256 random bits, so a quick hash is as hard to reverse as a slow one."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Token(models.Model):
    """Lets a program act as a teacher. Only a hash of its secret is kept."""

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField("what it is for", max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True)
    requests = models.PositiveIntegerField(default=0)  # In the minute of its last use.

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, teacher: User, name: str) -> str:
        """The new token's secret, which nothing can show again."""
        secret = PREFIX + secrets.token_urlsafe(32)
        cls.objects.create(teacher=teacher, name=name, digest=digest_of(secret))
        return secret
