"""The trainer process: Celery on the training queue, and a sweeper that finds runs that no message announced."""

import os
import sys
import threading
import time

from penmark.children import AFRESH, exit_with_parent, give_way
from penmark.startup import patience, start_django

SWEEP_SECONDS = 1
SCHEDULE_SECONDS = 600
SECONDS_TO_STOP = 20  # For a cancelled run to notice.
NICENESS = 15


def sweep() -> None:
    from gradebook.retraining import claims, runs, tasks
    from gradebook.retraining.models import Rereading

    scheduled, wanted = -SCHEDULE_SECONDS - 1.0, time.monotonic()
    while True:
        time.sleep(SWEEP_SECONDS)
        with patience():
            if all(map(claims.renew, claims.in_hand.copy())):
                wanted = time.monotonic()
            elif time.monotonic() - wanted > SECONDS_TO_STOP:
                os._exit(AFRESH)  # A thread cannot be ended.
            if time.monotonic() - scheduled > SCHEDULE_SECONDS:
                runs.start_if_due()
                scheduled = time.monotonic()
            if rereading := Rereading.objects.exists():
                tasks.send_hint(tasks.reread_waiting_work)
            if claims.busy.acquire(blocking=False):
                try:
                    waiting = claims.claimable().exists()
                    if not (waiting or rereading) and ("torch" in sys.modules or "onnxruntime" in sys.modules):
                        os._exit(AFRESH)  # Nothing else gives back the memory of torch, or of the GPU.
                finally:
                    claims.busy.release()
                if waiting:
                    tasks.send_hint(tasks.do_waiting_runs)


def main() -> None:
    give_way(NICENESS)
    start_django()

    from gradebook.retraining import claims
    from gradebook.retraining.tasks import QUEUE
    from penmark.celery import app

    exit_with_parent(claims.hand_back)
    threading.Thread(target=sweep, daemon=True).start()
    # The second thread reads answers again for a teacher while the first trains.
    app.WorkController(
        pool_cls="threads", concurrency=2, queues=[QUEUE], without_mingle=True, without_gossip=True
    ).start()
    raise SystemExit("Celery stopped.")


if __name__ == "__main__":
    main()
