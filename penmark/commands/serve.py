import os
from contextlib import nullcontext

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--lan", is_flag=True, help="Let phones and students' devices on this network reach Penmark.")
@click.option("--no-worker", is_flag=True, help="Leave marking to `penmark worker`.")
def command(port: int, host: str | None, lan: bool, no_worker: bool) -> None:
    """Serve Penmark, and mark what is uploaded."""
    from penmark import server
    from penmark.lan import lan_address

    if lan and host:
        raise click.UsageError("--lan chooses the address itself, so leave out --host.")
    on_network = lan_address() if lan else None
    if lan and not on_network:
        raise click.ClickException("This computer is not on a network. Join the Wi-Fi, or leave out --lan.")
    listener = server.listen("0.0.0.0" if lan else host or "127.0.0.1", port)
    os.environ["PENMARK_LAN_URL"] = f"http://{on_network}:{listener.getsockname()[1]}" if lan else ""
    server.prepare()

    from django.conf import settings

    from gradebook.accounts.setup import needs_setup, setup_path

    first_page = server.address(listener)
    click.echo(f"Penmark is at {first_page}, with its data in {settings.PENMARK_DATA}. Ctrl-C stops it.")
    if lan:
        click.echo(f"On this network it is at {settings.PENMARK_LAN_URL}, unencrypted. Use a network that you trust.")
    if settings.SESSION_COOKIE_SECURE and not settings.PENMARK_PROXY:
        click.echo("Set PENMARK_PROXY to the TLS proxy's IP address. Until then, all visitors count as one address.")
    if needs_setup():
        first_page += setup_path()
        click.echo(f"Create the admin account at {first_page}")
    with nullcontext() if no_worker else server.supervised_worker():
        server.run(listener, first_page)
