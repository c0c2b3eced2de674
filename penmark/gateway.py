"""Waitress, with two changes: uploads have threads of their own, and a full disk gets an answer."""

import io
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import IO

from waitress import create_server
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer
from waitress.task import ThreadedTaskDispatcher

from gradebook.operating.trouble import StorageFailed

MAX_REQUEST_BYTES = 1_000_000_000
PAGE_THREADS, UPLOAD_THREADS = 6, 3
UPLOAD_BYTES = 100_000


class Lanes(ThreadedTaskDispatcher):
    """Twenty classes' photos queue behind one another, and never in front of someone who is opening a page."""

    def __init__(self) -> None:
        super().__init__()
        self.uploads = ThreadedTaskDispatcher()
        self.uploads.set_thread_count(UPLOAD_THREADS)
        self.set_thread_count(PAGE_THREADS)

    def add_task(self, task: HTTPChannel) -> None:
        is_upload = task.requests[0].body_bytes_received > UPLOAD_BYTES
        (self.uploads.add_task if is_upload else super().add_task)(task)


class Spool(OverflowableBuffer):
    """Waitress would hang up. This hears the sender out, and then lets the application meet the error."""

    error: OSError | None = None

    def append(self, s: bytes) -> None:
        try:
            if not self.error:
                super().append(s)
        except OSError as error:
            self.error = error.with_traceback(None)
            with suppress(OSError):
                self.close()

    def getfile(self) -> IO[bytes]:
        return Lost(self.error) if self.error else super().getfile()


class Lost(io.BytesIO):
    def __init__(self, cause: OSError) -> None:
        self.cause = cause

    def read(self, size: int | None = None) -> bytes:
        raise StorageFailed from self.cause  # Django's CSRF check would swallow an OSError, and see no files.

    readline = read


class Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = Spool(self.adj.inbuf_overflow)


class Channel(HTTPChannel):
    parser_class = Parser


def gateway(application: Callable[..., Iterable[bytes]], listener: socket.socket, proxy: str) -> BaseWSGIServer:
    """Only `proxy` may say who is asking and whether over TLS. Waitress strips those headers from anyone else."""
    trust = {"trusted_proxy": proxy, "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"}}
    server = create_server(
        application,
        sockets=[listener],
        _dispatcher=Lanes(),
        recv_bytes=1 << 20,  # The default of 8 kB spends longer receiving a photo than marking it.
        max_request_body_size=MAX_REQUEST_BYTES,
        connection_limit=450,  # A browser keeps six open, so the default of 100 shuts out the seventeenth teacher.
        asyncore_use_poll=True,
        ident="Penmark",
        **(trust if proxy else {}),
    )
    server.channel_class = Channel
    return server
