"""Child processes that are restarted when they die, and that never outlive their parent."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

log = logging.getLogger(__name__)
RESTART_SECONDS = 1
FAREWELL_SECONDS = 3
AFRESH = 75  # A child that exits with this asks to be started again.


@contextmanager
def supervised(module: str, nudge: threading.Event | None = None) -> Iterator[None]:
    """Keeps `python -m module` running for as long as the block lasts, or until it ends cleanly.

    Setting `nudge` sets the event that the child got from `exit_with_parent`.
    """
    stopping, wanted = threading.Event(), nudge or threading.Event()

    def keep_running() -> None:
        while not stopping.is_set():
            command = [sys.executable, "-P", "-m", module]
            with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True) as child:
                assert child.stdin
                while child.poll() is None and not stopping.is_set():
                    if wanted.wait(0.2):
                        wanted.clear()
                        with suppress(OSError):  # It has just died, and the next one starts by looking for work.
                            child.stdin.write(b".")
                child.stdin.close()
                with suppress(subprocess.TimeoutExpired):  # It may still be starting up, and not yet listening.
                    child.wait(FAREWELL_SECONDS)
                child.kill()
            if child.returncode == 0 or stopping.is_set():
                return
            if child.returncode != AFRESH:
                log.warning("%s stopped with code %s. Starting it again.", module, child.returncode)
            stopping.wait(RESTART_SECONDS)

    supervisor = threading.Thread(target=keep_running, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def exit_with_parent(farewell: Callable[[], None] = lambda: None) -> threading.Event:
    """For the child. Its standard input closes when the parent lets go of it, even by being killed.

    The event is set each time the parent nudges.
    """
    nudged = threading.Event()

    def watch() -> None:
        while os.read(sys.stdin.fileno(), 4096):
            nudged.set()
        leave(0, farewell)

    threading.Thread(target=watch, daemon=True).start()
    return nudged


def give_way(niceness: int) -> None:
    """For the child, to whatever else wants the cores. Threads inherit this, so it comes before any is started."""
    with suppress(OSError, AttributeError):
        os.setpriority(os.PRIO_PROCESS, 0, niceness)
        if os.getsid(0) == os.getpid():  # Linux may share the cores among sessions first, whatever their niceness.
            Path("/proc/self/autogroup").write_text(str(niceness))


def leave(code: int, farewell: Callable[[], None]) -> NoReturn:
    """Ends this process with all its threads, even if `farewell` fails or hangs."""
    threading.Timer(FAREWELL_SECONDS, os._exit, [code]).start()
    try:
        farewell()
    finally:
        os._exit(code)
