"""Backing up a running Penmark, and restoring one on either database and either kind of storage."""

import gzip
import io
import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from gradebook.operating import archive, tables
from gradebook.operating.archive import Manifest
from gradebook.operating.heartbeat import ALIVE
from gradebook.operating.models import Worker
from gradebook.operating.trouble import Refused
from gradebook.privacy import audit, files
from gradebook.privacy.models import Hold

ABOUT_PROCESSES = (Worker._meta.db_table, Hold._meta.db_table)  # Those will not be running after a restore.
ROWS_BYTES = 2_000_000
LAST_IDS = "last-ids.json"  # So that no deleted record's number, which the audit log may hold, is given out again.

NOTHING_HERE = "There is nothing to back up: Penmark has no accounts here. Check PENMARK_DATA and DATABASE_URL."
NEWER_DATA = "This data was last opened by a newer Penmark. Upgrade Penmark, or restore a backup from before then."
NOT_EMPTY = "Penmark already has accounts here. Restore into a new data folder, or an empty PostgreSQL database."
RUNNING = "A worker is running on this database. Stop Penmark, then restore."


@dataclass
class Tally:
    rows: int = 0
    files: int = 0
    missing: int = 0  # Files that a record names, but that were not in storage.


def refuse_newer_data() -> None:
    if not tables.known().issuperset(tables.applied()):
        raise Refused(NEWER_DATA)


def back_up(path: Path) -> Tally:
    """It migrates nothing, so a new release can back up an old one's data before it upgrades them."""
    if not _has_accounts():
        raise Refused(NOTHING_HERE)
    refuse_newer_data()
    migrations, tally = tables.applied(), Tally()
    ours = {table: model for table, model in sorted(tables.as_of(migrations).items()) if table not in ABOUT_PROCESSES}
    manifest = Manifest(timezone.now().isoformat(), version("penmark"), migrations, settings.SECRET_KEY)
    with (
        files.held() if _exists(Hold) else nullcontext(),
        archive.writing(path, manifest) as backup,
        tempfile.TemporaryFile("w+", encoding="utf-8", dir=path.parent) as names,
    ):
        with tables.snapshot():
            for table, model in ours.items():
                for at, lines in enumerate(_bundled(_noting_files(model, names))):
                    backup.add(f"rows/{table}/{at:06}.jsonl.gz", io.BytesIO(gzip.compress(b"".join(lines), 1)))
                    tally.rows += len(lines)
            backup.add(LAST_IDS, io.BytesIO(json.dumps(tables.last_ids(ours)).encode()))
        names.seek(0)
        for name in map(str.strip, names):
            try:
                stored = default_storage.open(name)
            except FileNotFoundError:
                tally.missing += 1
                continue
            with stored:
                backup.add(f"files/{name}", stored)
            tally.files += 1
    if set(migrations) == tables.known():
        audit.record(None, "made a backup")
    return tally


def _noting_files(model: type[Model], names: IO[str]) -> Iterator[bytes]:
    file_fields = files.file_fields(model)
    for row in tables.rows(model):
        names.writelines(f"{row[field]}\n" for field in file_fields if row[field])
        yield tables.as_json(row)


def _bundled(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    bundle, size = [], 0
    for line in lines:
        bundle.append(line)
        if (size := size + len(line)) > ROWS_BYTES:
            yield bundle
            bundle, size = [], 0
    if bundle:
        yield bundle


def restorable(path: Path) -> Manifest:
    """Makes every refusal, and changes nothing."""
    if _has_accounts():
        raise Refused(NOT_EMPTY)
    if _exists(Worker) and Worker.objects.filter(ALIVE).exists():
        raise Refused(RUNNING)
    manifest = archive.verified(path)
    if not tables.known().issuperset(manifest.migrations):
        raise Refused(archive.NEWER)
    return manifest


def restore(path: Path, manifest: Manifest) -> None:
    """If it is cut short there are no accounts yet, so it can be run again."""
    models = tables.rebuild(manifest.migrations)
    # SQLite would otherwise search a whole table, for each row that arrives after those that refer to it.
    with connection.constraint_checks_disabled(), transaction.atomic():
        for member, content in archive.members(path):
            kind, _, name = member.name.partition("/")
            if kind == "rows":
                tables.insert(models[name.partition("/")[0]], gzip.decompress(content.read()).splitlines())
            elif kind == "files":
                _put_back(name, content, member.size)
            elif kind == LAST_IDS:
                tables.set_last_ids(models, json.load(content))
        connection.check_constraints()
    call_command("migrate", verbosity=0)
    audit.record(None, f"restored the backup of {manifest.made[:10]}")


def _put_back(name: str, content: IO[bytes], size: int) -> None:
    """A stored name is never reused, so a whole file that is there already is this very file."""
    if default_storage.exists(name):
        if default_storage.size(name) == size:
            return
        default_storage.delete(name)
    default_storage.save(name, File(content))


def _exists(model: type[Model]) -> bool:
    return model._meta.db_table in connection.introspection.table_names()


def _has_accounts() -> bool:
    """Nothing can be stored without one."""
    return _exists(User) and User.objects.exists()
