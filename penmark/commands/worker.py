import signal
import time
from contextlib import ExitStack, suppress

import click

JOBS = {"marking": "penmark.marker", "training": "penmark.trainer"}


@click.command()
@click.option("--only", type=click.Choice(list(JOBS)), help="Leave the other job to another worker.")
def command(only: str | None) -> None:
    """Mark uploaded pages and retrain the reader, apart from the web server."""
    from penmark.children import supervised
    from penmark.startup import opened_data

    jobs = [only] if only else list(JOBS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A wrong setting is told once, here. The children would die of it and be restarted for ever.
    with opened_data("Could not start"), ExitStack() as running, suppress(KeyboardInterrupt):
        for job in jobs:
            running.enter_context(supervised(JOBS[job]))
        click.echo(f"Ready for {' and '.join(jobs)}. Ctrl-C stops it.")
        while True:
            time.sleep(3600)
