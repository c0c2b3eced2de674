import signal
import time
from pathlib import Path

import click


@click.command()
@click.argument("path", type=click.Path(path_type=Path), default=".")
def command(path: Path) -> None:
    """Copy the database and every photo into one file. Penmark can go on running.

    PATH is the file to make, or a folder in which to make one named after the time.
    """
    from penmark.startup import opened_data

    if path.is_dir():
        path /= time.strftime("penmark-%Y-%m-%d-%H%M%S.tar")
    if path.exists():
        raise click.ClickException(f"{path} is there already. Choose another name.")
    if not path.parent.is_dir():
        raise click.ClickException(f"There is no folder {path.parent}.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with opened_data("Could not make the backup"):
        from gradebook.operating.backups import back_up

        tally = back_up(path)
    click.echo(f"Saved {tally.rows:,} records and {tally.files:,} files in {path}")
    click.echo("It holds children's work and is not encrypted, so keep it somewhere private.")
    if tally.missing:
        raise click.ClickException(
            f"Stored files that could not be found, and are not in it: {tally.missing:,}."
            " Check that PENMARK_DATA and PENMARK_S3_URL are the same as the server's."
        )
