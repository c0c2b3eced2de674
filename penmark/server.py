"""The web server behind `penmark serve` and `penmark demo`."""

import errno
import ipaddress
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.conf import settings
from django.core.management import call_command

from penmark.children import supervised
from penmark.gateway import gateway
from penmark.startup import opened_data


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        advice = " Choose another with --port." if error.errno == errno.EADDRINUSE else ""
        raise click.ClickException(f"Could not listen on port {port}: {error.strerror}.{advice}") from error


def check_proxy(proxy: str) -> None:
    """Waitress would take a name or a range without complaint, and then trust nobody."""
    try:
        if proxy not in ("", "*"):
            ipaddress.ip_address(proxy)
    except ValueError as error:
        advice = "PENMARK_PROXY must be one IP address, or * where only the proxy can reach Penmark."
        raise click.ClickException(advice) from error


def prepare() -> None:
    with opened_data("Could not open Penmark's data"):
        from gradebook.operating.backups import refuse_newer_data

        check_proxy(settings.PENMARK_PROXY)
        refuse_newer_data()
        call_command("migrate", verbosity=0)


def address(listener: socket.socket) -> str:
    """For a browser on this computer, which allows a live camera at 127.0.0.1 but not at a LAN address."""
    chosen = settings.PENMARK_URL not in ("", settings.PENMARK_LAN_URL)
    return settings.PENMARK_URL if chosen else f"http://127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def supervised_worker() -> Iterator[None]:
    from gradebook.intake.tasks import work_arrived

    with supervised("penmark.marker", nudge=work_arrived), supervised("penmark.trainer"):
        yield


def run(listener: socket.socket, first_page: str) -> None:
    """Serves until Ctrl-C or SIGTERM."""
    from penmark.wsgi import application

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.stdout.isatty():
        click.launch(first_page)
    gateway(application, listener, settings.PENMARK_PROXY).run()
