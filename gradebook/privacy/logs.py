"""Log lines with no names in them. Django loads this before any model."""

import copy
import logging
import traceback
from collections.abc import Mapping

OURS = ("penmark", "gradebook", "worksheets", "recognition", "__main__")
# Their messages are about the database server, the broker or the installation, and never quote a record.
ABOUT_THE_MACHINE = ("OperationalError", "InterfaceError", "ImportError", "ModuleNotFoundError", "ImproperlyConfigured")


def described(error: BaseException) -> str:
    """An error's message may quote a row, a file name or what someone typed, so most are left out."""
    kind = type(error).__name__
    if isinstance(error, OSError) and error.strerror:
        return f"{kind}: {error.strerror}"
    return f"{kind}: {str(error).partition(chr(10))[0]}" if kind in ABOUT_THE_MACHINE else kind


class Nameless(logging.Formatter):
    """Keeps a line's wording, its numbers and where an error arose. Text that a library puts into a line goes."""

    def format(self, record: logging.LogRecord) -> str:
        safe, ours = copy.copy(record), record.name.startswith(OURS)
        if isinstance(record.args, Mapping):
            safe.args = {key: _shown(value, ours) for key, value in record.args.items()}
        else:
            safe.args = tuple(_shown(value, ours) for value in record.args or ())
        if isinstance(record.msg, BaseException):
            safe.msg = described(record.msg)
        if record.name == "django.request":
            match = getattr(getattr(record, "request", None), "resolver_match", None)
            safe.msg, safe.args = (
                "Status %s at /%s",
                (getattr(record, "status_code", ""), match.route if match else "…"),
            )
        safe.exc_info = None
        safe.exc_text = _trace(record.exc_info[1]) if record.exc_info else None
        return super().format(safe)


def _shown(value: object, ours: bool) -> object:
    if isinstance(value, BaseException):
        return described(value)
    return value if ours or isinstance(value, int | float) else "…"


def _trace(error: BaseException | None) -> str:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.insert(0, error)
        error = error.__cause__ or error.__context__
    return "\nwhich led to\n".join("".join(traceback.format_tb(each.__traceback__)) + described(each) for each in chain)
