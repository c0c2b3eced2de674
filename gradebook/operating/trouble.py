"""Failures that are the machine's fault. No page is to blame for them, and they pass once someone mends the machine."""

import errno
from http import HTTPStatus
from typing import NamedTuple

from django.db import InterfaceError, OperationalError


class StorageFailed(Exception):
    """Not an OSError, which the code that opens pictures would take for a damaged file."""


class DiskFull(StorageFailed):
    pass


class Refused(Exception):
    """Going on would put data at risk. It says why, in an admin's words."""


TROUBLES = (StorageFailed, OperationalError, InterfaceError)


class Trouble(NamedTuple):
    status: HTTPStatus
    cause: str


DISK_FULL = Trouble(HTTPStatus.INSUFFICIENT_STORAGE, "The disk that Penmark uses is full.")
NO_STORAGE = Trouble(HTTPStatus.SERVICE_UNAVAILABLE, "Penmark cannot reach the place where it keeps photos.")
NO_DATABASE = Trouble(HTTPStatus.SERVICE_UNAVAILABLE, "Penmark's database is not answering.")


def trouble_behind(error: BaseException | None) -> Trouble | None:
    if _is_out_of_room(error):
        return DISK_FULL
    if isinstance(error, StorageFailed):
        return NO_STORAGE
    return NO_DATABASE if isinstance(error, TROUBLES) else None


def _is_out_of_room(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, DiskFull)
        or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(error, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        or getattr(error, "sqlstate", None) == "53100"  # PostgreSQL's disk_full.
        or _is_out_of_room(error.__cause__)
    )
