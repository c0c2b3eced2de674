import importlib
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click
import django
from django import db
from django.core.exceptions import ImproperlyConfigured

from gradebook.operating.trouble import Refused, StorageFailed

log = logging.getLogger(__name__)


def start_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "penmark.settings")
    django.setup()
    importlib.import_module("penmark.celery")


@contextmanager
def opened_data(failure: str) -> Iterator[None]:
    """Starts Django for a command. A fault in the settings, disk, bucket or database ends it with the cause."""
    os.umask(0o077)  # The database stays private even in a folder that others can open.
    try:
        start_django()
        yield
    except (Refused, ImproperlyConfigured) as error:
        raise click.ClickException(str(error)) from error
    except (OSError, db.Error, StorageFailed) as error:
        raise click.ClickException(f"{failure}: {error.__cause__ or error}") from error


@contextmanager
def patience() -> Iterator[None]:
    """For a worker's loop. The database may be restarting, or waiting for the web server to migrate it."""
    try:
        db.close_old_connections()
        yield
    except db.Error as error:
        log.warning("Waiting for the database: %s", error)
        time.sleep(2)
