"""How the installation is doing. An admin sees counts and causes here, never a child's or a file's name."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import BooleanField, Count, ExpressionWrapper, Min, Q
from django.db.models.functions import Now
from django.utils import timezone
from redis import Redis, RedisError

from gradebook.models import Page
from gradebook.operating import disk
from gradebook.operating.heartbeat import ALIVE, FORGOTTEN_AFTER
from gradebook.operating.models import Worker
from gradebook.operating.trouble import NO_STORAGE, StorageFailed
from gradebook.retraining.models import Notice, Run
from gradebook.retraining.versions import in_use

FAILURES_SINCE = timedelta(days=7)
FAILURES_SHOWN = 10
LOW_DISK_BYTES = 10 * disk.RESERVE_BYTES

NO_WORKER = "No worker is running, so uploaded pages will wait. Start one with “penmark worker”."
NO_TRAINER = "Training was asked for, but no worker has taken it up. Start one with “penmark worker”."
NO_REDIS = "Redis is not answering. Uploads are safe, and will be marked when it is back."
LOW_DISK = "The disk is nearly full. Uploads will be refused when less than 100 MB is free."
NO_ROOM = "The disk is full, so uploads are being refused."


def problems() -> list[str]:
    troubles = set(Worker.objects.filter(ALIVE).values_list("trouble", flat=True))
    untaken = Run.objects.filter(state=Run.State.WAITING, created__lt=timezone.now() - timedelta(minutes=2))
    free = disk.free_bytes()
    found = [
        not troubles and NO_WORKER,
        *(f"{trouble} Pages are waiting until that is mended." for trouble in sorted(troubles) if trouble),
        untaken.exists() and not Run.objects.filter(claimed_until__gt=timezone.now()).exists() and NO_TRAINER,
        not _redis_answers() and NO_REDIS,
        not _storage_answers() and NO_STORAGE.cause,
        free < LOW_DISK_BYTES and (NO_ROOM if free < disk.RESERVE_BYTES else LOW_DISK),
    ]
    return [problem for problem in found if problem]


def report() -> dict[str, object]:
    workers = Worker.objects.filter(seen__gt=Now() - FORGOTTEN_AFTER)
    failed = Page.objects.filter(state=Page.State.FAILED, upload__received__gt=timezone.now() - FAILURES_SINCE)
    return {
        "problems": problems(),
        "notices": Notice.objects.all(),
        "reader": in_use(),
        "workers": workers.annotate(alive=ExpressionWrapper(ALIVE, BooleanField())),
        "queue": Page.objects.filter(state=Page.State.WAITING).aggregate(
            pages=Count("pk"),
            teachers=Count("upload__teacher", distinct=True),
            retried=Count("pk", filter=Q(attempts__gt=1)),
            oldest=Min("upload__received"),
        ),
        "failures": failed.values("problem").annotate(pages=Count("pk")).order_by("-pages", "problem")[:FAILURES_SHOWN],
        "database": connection.display_name,
        "bucket": getattr(default_storage, "bucket_name", ""),
        "redis": bool(settings.REDIS_URL),
        "free_bytes": disk.free_bytes(),
    }


def _redis_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    with suppress(RedisError), Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1) as redis:
        return bool(redis.ping())
    return False


def _storage_answers() -> bool:
    with suppress(StorageFailed):
        default_storage.exists("status")
        return True
    return False
