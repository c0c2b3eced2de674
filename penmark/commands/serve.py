from contextlib import nullcontext

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--no-worker", is_flag=True, help="Leave marking to `penmark worker`.")
def command(port: int, host: str, no_worker: bool) -> None:
    """Serve Penmark, and mark what is uploaded."""
    from penmark import server
    from penmark.children import supervised

    listener = server.listen(host, port)
    server.prepare()

    from django.conf import settings

    from gradebook.accounts.setup import needs_setup, setup_path

    first_page = server.address(listener)
    click.echo(f"Penmark is at {first_page}, with its data in {settings.PENMARK_DATA}. Ctrl-C stops it.")
    if needs_setup():
        first_page += setup_path()
        click.echo(f"Create the admin account at {first_page}")
    with nullcontext() if no_worker else supervised("penmark.marker"):
        server.run(listener, first_page)
