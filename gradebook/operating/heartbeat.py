"""Workers say in the database that they are alive. Times are the database's, as machines' clocks may differ."""

import os
import socket
import threading
import time
from datetime import timedelta

from django.db.models import F, Q
from django.db.models.functions import Now

from gradebook.operating.models import Worker

BEAT_SECONDS = 10
FORGOTTEN_AFTER = timedelta(days=1)
ALIVE = Q(seen__gt=Now() - timedelta(seconds=3 * BEAT_SECONDS))


class Heartbeat:
    def __init__(self, threads: int) -> None:
        self.threads, self.on_gpu = threads, False
        self._who = {"host": socket.gethostname(), "supervisor": os.getppid()}
        self._last: tuple[int, bool, str] | None = None
        self._writing = threading.Lock()

    def beat(self, busy: bool, trouble: str) -> None:
        """Writes when there is news, and otherwise once in a while."""
        news, first = (int(time.monotonic() // BEAT_SECONDS), busy, trouble), self._last is None
        if news == self._last:
            return
        state = {"threads": self.threads, "on_gpu": self.on_gpu, "busy": busy, "trouble": trouble, "seen": Now()}
        with self._writing:
            if not Worker.objects.filter(**self._who).update(**state, restarts=F("restarts") + int(first)):
                Worker.objects.filter(seen__lt=Now() - FORGOTTEN_AFTER).delete()
                Worker.objects.create(**self._who, **state, started=Now())
        self._last = news

    def stop(self) -> None:
        self._writing.acquire()  # For good, so that no last beat brings the row back.
        Worker.objects.filter(**self._who).delete()
