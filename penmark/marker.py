"""The worker process: Celery on a pool of threads, and a sweeper that finds work that no message announced."""

import logging
import os
import threading
from typing import TYPE_CHECKING, NoReturn

from django import db
from django.conf import settings

from penmark.children import exit_with_parent, leave
from penmark.startup import patience, start_django

if TYPE_CHECKING:
    from gradebook.operating.heartbeat import Heartbeat

log = logging.getLogger(__name__)
SWEEP_SECONDS = 0.5


def sweep(threads: int, nudged: threading.Event, heartbeat: "Heartbeat") -> NoReturn:
    from gradebook.intake import claims
    from gradebook.intake.tasks import send_hint, setback

    while True:
        if claims.held.stuck():
            log.error("A page took over %s seconds. Stopping, as a thread cannot be ended.", claims.TIME_LIMIT)
            leave(1, claims.held.hand_back)
        with patience():
            claims.held.renew()
            heartbeat.beat(bool(claims.held), setback.cause)
            idle = 0 if setback.is_fresh else max(threads - len(claims.held), 0)
            for _ in claims.claimable().order_by().values("pk")[:idle]:
                send_hint()
        # With no Redis, `serve` nudges at each upload. Any other web server's uploads wait for the next sweep.
        nudged.wait(2 if settings.REDIS_URL else SWEEP_SECONDS)
        nudged.clear()


def main() -> None:
    start_django()

    import cv2

    import gradebook.intake.pipeline  # noqa: F401 (the first page should not wait for it)
    from gradebook.intake import claims
    from gradebook.operating.heartbeat import Heartbeat
    from gradebook.privacy.housekeeping import keep_house
    from gradebook.retraining.serving import shared_reader
    from penmark.celery import app
    from recognition.reader.runtime import usable_cores

    def sign_off() -> None:
        claims.held.hand_back()
        heartbeat.stop()

    threads = int(os.environ.get("PENMARK_THREADS") or min(usable_cores(), 4))
    heartbeat = Heartbeat(threads)
    nudged = exit_with_parent(sign_off)
    cv2.setNumThreads(0)
    reader = None
    while reader is None:
        with patience():
            reader = shared_reader()
    heartbeat.on_gpu = reader.on_gpu
    del reader  # Another may be promoted in its place.
    db.connection.close()
    threading.Thread(target=keep_house, daemon=True).start()
    threading.Thread(target=sweep, args=[threads, nudged, heartbeat], daemon=True).start()
    app.WorkController(pool_cls="threads", concurrency=threads, without_mingle=True, without_gossip=True).start()
    raise SystemExit("Celery stopped.")


if __name__ == "__main__":
    main()
