"""Child processes that are restarted when they die, and that never outlive their parent."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)
RESTART_SECONDS = 1


@contextmanager
def supervised(module: str) -> Iterator[None]:
    """Keeps `python -m module` running for as long as the block lasts, or until it ends cleanly."""
    stopping = threading.Event()

    def keep_running() -> None:
        while not stopping.is_set():
            command = [sys.executable, "-P", "-m", module]
            with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
                while child.poll() is None and not stopping.wait(0.2):
                    pass
            if child.returncode == 0 or stopping.is_set():
                return
            log.warning("%s stopped with code %s. Starting it again.", module, child.returncode)
            stopping.wait(RESTART_SECONDS)

    supervisor = threading.Thread(target=keep_running, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def exit_with_parent() -> None:
    """For the child. Its standard input closes when the parent lets go of it, even by being killed."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
