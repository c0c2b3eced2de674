import os
import secrets
import tempfile

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def command(port: int) -> None:
    """Serve a sample class. Its data is its own, and goes when it stops."""
    from penmark import server
    from penmark.children import supervised

    listener = server.listen("127.0.0.1", port)
    with tempfile.TemporaryDirectory(prefix="penmark-demo-", ignore_cleanup_errors=True) as data:
        os.environ.update(PENMARK_DATA=data, PENMARK_DEMO="1")
        os.environ.update(PENMARK_URL="", PENMARK_PROXY="", PENMARK_S3_URL="", DATABASE_URL="", REDIS_URL="")
        server.prepare()

        from gradebook.demo.term import USERNAME, make_term, pile_path

        password = secrets.token_hex(5)
        card = make_term(password)
        click.echo(f"Penmark's demo is at {server.address(listener)}. Ctrl-C stops it.")
        click.echo(f"Sign in with username {USERNAME} and password {password}")
        click.echo(f"To be {card.student}, a student, open {server.address(listener)}/me and type {card.printed_code}")
        click.echo("The handwriting is synthetic, and is being marked now, newest test first.")
        click.echo(f"Unmarked photos to try will be on the Upload page, and in {pile_path()}")
        with server.supervised_worker(), supervised("penmark.demo_writer"):
            server.run(listener, server.address(listener))
