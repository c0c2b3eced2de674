import importlib
import os

import django


def start_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "penmark.settings")
    django.setup()
    importlib.import_module("penmark.celery")
