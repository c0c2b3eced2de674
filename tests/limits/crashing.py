"""The real worker, started again whenever it dies, with a decoder that aborts the process on one picture."""

import importlib
import os
import resource

import django
from django.db import connection

from penmark import marker
from recognition.pages import files

DEADLY_SHAPE = (160, 120, 3)


def open_or_abort(file, index=0, real=files.open_page):
    photo = real(file, index)
    if photo.shape == DEADLY_SHAPE:
        os.abort()
    return photo


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    files.open_page = open_or_abort
    django.setup()
    importlib.import_module("gradebook.intake.pipeline")  # Once, rather than at every start.
    from gradebook.models import Page

    while os.fork():
        code = os.waitstatus_to_exitcode(os.wait()[1])
        if code >= 0:
            raise SystemExit(code)
        print(code, flush=True)
        Page.objects.update(claimed_until=None)  # Rather than wait for the claims to lapse.
        connection.close()
    marker.main()
