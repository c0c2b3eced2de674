"""Every table's rows as JSON, which SQLite and PostgreSQL can both take.

Models come from the migrations that a database has had, not from today's code. So no list of them is kept here, and
an old backup is loaded into the tables of its own day before they are migrated.
"""

import base64
import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import AutoField, Model

Migration = tuple[str, str]
Tables = dict[str, type[Model]]


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def known() -> set[Migration]:
    return set(MigrationLoader(None, replace_migrations=False).graph.nodes)


def as_of(migrations: Collection[Migration]) -> Tables:
    state = MigrationLoader(None, replace_migrations=False).graph.make_state(list(migrations))
    return {model._meta.db_table: model for model in state.apps.get_models(include_auto_created=True)}


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the same moment, and holds up nobody's writing."""
    with connection.cursor() as cursor:
        sqlite = connection.vendor == "sqlite"
        cursor.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.local_concrete_fields]


def rows(model: type[Model]) -> Iterator[dict[str, object]]:
    in_order, at_once = model._base_manager.order_by("pk").values(*columns(model)), 200
    some = list(in_order[:at_once])
    while some:
        yield from some
        some = list(in_order.filter(pk__gt=some[-1][model._meta.pk.attname])[:at_once])


def as_json(row: dict[str, object]) -> bytes:
    return json.dumps(row, default=_as_text, separators=(",", ":")).encode() + b"\n"


def _as_text(value: object) -> str:
    """In the form that its field's `to_python` takes."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def insert(model: type[Model], lines: Iterable[bytes]) -> None:
    """By SQL, as saving a model would give each record today's date."""
    fields, quote, database = model._meta.local_concrete_fields, connection.ops.quote_name, transaction.get_connection()
    names, gaps = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    values = [
        [
            None
            if row[field.attname] is None and field.null
            else field.get_db_prep_value(field.to_python(row[field.attname]), database)
            for field in fields
        ]
        for row in map(json.loads, lines)
    ]
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({gaps})", values)


def last_ids(tables: Tables) -> dict[str, int]:
    found = {}
    with connection.cursor() as cursor:
        for table, model in tables.items():
            if not isinstance(model._meta.pk, AutoField):
                continue
            if connection.vendor == "sqlite":
                cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
            else:
                sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
                cursor.execute(sql, [table, model._meta.pk.column])
            if last := cursor.fetchone()[0]:
                found[table] = last
    return found


def set_last_ids(tables: Tables, ids: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for table, last in ids.items():
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
            else:
                sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
                cursor.execute(sql, [table, tables[table]._meta.pk.column, last])


def rebuild(migrations: Collection[Migration]) -> Tables:
    """Drops Penmark's tables, and makes them again, empty, as those migrations leave them."""
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            if table.startswith(ours):
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    executor = MigrationExecutor(connection)
    executor.loader = MigrationLoader(connection, replace_migrations=False)
    steps = dict.fromkeys(step for last in migrations for step in executor.loader.graph.forwards_plan(last))
    executor.migrate(list(migrations), plan=[(executor.loader.graph.nodes[step], False) for step in steps])
    tables = as_of(migrations)
    with transaction.atomic(), connection.cursor() as cursor:
        for table in tables:  # A migration may have added rows, which the backup has too.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
    return tables
