"""The samples as one Parquet file, which `penmark train` and `penmark evaluate` read."""

import tempfile
from itertools import islice
from typing import IO

from django.contrib.auth.models import User

from gradebook.privacy import audit
from gradebook.retraining.samples import CHILD, samples

ROWS_AT_ONCE = 1_000


def export_samples(admin: User) -> IO[bytes]:
    """Students go by number, and those who are held out are the dev split."""
    import pyarrow  # Large, and seldom needed.
    from pyarrow import parquet

    schema = pyarrow.schema({"image": pyarrow.binary()} | dict.fromkeys(["text", "writer", "split"], pyarrow.string()))
    stored = (
        samples().values_list("image", "label", CHILD, "answer__work__student__writer__held_out").iterator(ROWS_AT_ONCE)
    )
    rows = (
        {"image": bytes(image), "text": label, "writer": f"student-{student}", "split": "dev" if held_out else "train"}
        for image, label, student, held_out in stored
    )
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with parquet.ParquetWriter(file, schema) as table:
        while some := list(islice(rows, ROWS_AT_ONCE)):
            table.write_table(pyarrow.Table.from_pylist(some, schema))
    file.seek(0)
    audit.record(admin, "exported the reader's samples")
    return file
