"""The worker process: Celery on a pool of threads, and a sweeper that finds work that no message announced."""

import logging
import os
import threading
import time

from django.conf import settings
from django.db import DatabaseError, close_old_connections

from penmark.children import exit_with_parent
from penmark.startup import start_django

log = logging.getLogger(__name__)
SWEEP_SECONDS = 0.5


def sweep(threads: int, nudged: threading.Event) -> None:
    from gradebook.intake import claims
    from gradebook.intake.tasks import send_hint

    while True:
        # With no Redis, `serve` nudges at each upload. Any other web server's uploads wait for the next sweep.
        nudged.wait(2 if settings.REDIS_URL else SWEEP_SECONDS)
        nudged.clear()
        if claims.held.is_stuck():
            log.error("A page took over %s seconds. Stopping, as a thread cannot be ended.", claims.TIME_LIMIT)
            os._exit(1)
        try:
            close_old_connections()
            claims.held.renew()
            idle = max(threads - len(claims.held), 0)
            for _ in claims.claimable().order_by().values("pk")[:idle]:
                send_hint()
        except DatabaseError as error:
            log.warning("Waiting for the database: %s", error)
            time.sleep(2)


def main() -> None:
    nudged = exit_with_parent()
    start_django()

    import cv2

    from gradebook.intake.pipeline import shared_reader
    from penmark.celery import app
    from recognition.reader.runtime import usable_cores

    cv2.setNumThreads(0)
    shared_reader()
    threads = int(os.environ.get("PENMARK_THREADS") or min(usable_cores(), 4))
    threading.Thread(target=sweep, args=[threads, nudged], daemon=True).start()
    app.WorkController(pool_cls="threads", concurrency=threads, without_mingle=True, without_gossip=True).start()
    raise SystemExit("Celery stopped.")


if __name__ == "__main__":
    main()
