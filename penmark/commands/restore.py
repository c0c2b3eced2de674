import os
from pathlib import Path

import click


@click.command()
@click.argument("backup", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(backup: Path) -> None:
    """Fill a new, empty Penmark from a backup.

    It may use another database, other storage or a later release than the one that was backed up.
    """
    from penmark.home import replace_secret_key
    from penmark.startup import opened_data

    with opened_data("Could not restore"):
        from django.conf import settings

        from gradebook.operating.backups import restorable, restore

        manifest = restorable(backup)
        replace_secret_key(settings.PENMARK_DATA, manifest.secret_key)
        restore(backup, manifest)
    click.echo(f"Restored the backup of {manifest.made[:10]}. Start Penmark, and sign in as before.")
    if (os.environ.get("PENMARK_SECRET_KEY") or manifest.secret_key) != manifest.secret_key:
        click.echo("PENMARK_SECRET_KEY is not the backup's key, so everyone has been signed out.")
