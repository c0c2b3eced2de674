"""Opens each file in a folder as Penmark would, in a process with little memory and time. Prints the outcomes."""

import importlib
import json
import os
import resource
import sys
from pathlib import Path

import django
import psutil

SPARE_BYTES = 400_000_000
CPU_SECONDS = 10


def open_upload(file):
    from recognition.pages import files

    if files.is_archive(file):
        return " ".join(member.problem for member in files.unpack(file))
    return f"A picture of {files.open_page(file, files.count_pages(file) - 1).shape}"


def open_roster(file):
    from django.core.files import File

    from gradebook.exchange.rosters import one_class, read_roster

    return f"{len(one_class(read_roster(File(file, 'This file')), '0'))} students"


def attempt(path):
    most = psutil.Process().memory_info().vms + SPARE_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (most, most))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    try:
        with path.open("rb") as file:
            return (open_roster if path.suffix == ".roster" else open_upload)(file)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


if __name__ == "__main__":
    django.setup()
    for module in ("numpy", "openpyxl", "pi_heif", "pypdfium2", "PIL.Image", "gradebook.exchange.rosters"):
        importlib.import_module(module)
    for path in Path(sys.argv[1]).iterdir():
        if not os.fork():
            print(json.dumps([path.stem, attempt(path)]), flush=True)
            os._exit(0)
        os.wait()
