import signal
import time
from contextlib import suppress

import click


@click.command()
def command() -> None:
    """Mark uploaded pages, apart from the web server."""
    from penmark.children import supervised

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.echo("Marking pages as they arrive. Ctrl-C stops it.")
    with supervised("penmark.marker"), suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)
