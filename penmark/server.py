"""The web server behind `penmark serve` and `penmark demo`."""

import errno
import os
import signal
import socket
import sys
from contextlib import AbstractContextManager

import click
import waitress
from django.core.management import call_command
from django.db import OperationalError

from penmark.children import supervised
from penmark.startup import start_django

MAX_REQUEST_BYTES = 1_000_000_000


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        advice = " Choose another with --port." if error.errno == errno.EADDRINUSE else ""
        raise click.ClickException(f"Could not listen on port {port}: {error.strerror}.{advice}") from error


def prepare() -> None:
    os.umask(0o077)  # The database stays private even in a folder that others can open.
    try:
        start_django()
        call_command("migrate", verbosity=0)
    except (OSError, OperationalError) as error:
        raise click.ClickException(f"Could not open Penmark's data: {error}") from error


def address(listener: socket.socket) -> str:
    """For a browser on this computer, which allows a live camera at 127.0.0.1 but not at a LAN address."""
    from django.conf import settings

    chosen = settings.PENMARK_URL not in ("", settings.PENMARK_LAN_URL)
    return settings.PENMARK_URL if chosen else f"http://127.0.0.1:{listener.getsockname()[1]}"


def supervised_worker() -> AbstractContextManager[None]:
    from gradebook.intake.tasks import work_arrived

    return supervised("penmark.marker", nudge=work_arrived)


def run(listener: socket.socket, first_page: str) -> None:
    """Serves until Ctrl-C or SIGTERM."""
    from penmark.wsgi import application

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.stdout.isatty():
        click.launch(first_page)
    waitress.serve(
        application,
        sockets=[listener],
        threads=6,
        recv_bytes=1 << 20,  # The default of 8 kB spends longer receiving a photo than marking it.
        max_request_body_size=MAX_REQUEST_BYTES,
        ident="Penmark",
    )
