import click


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Run a Django command, such as `changepassword NAME`."""
    from django.core.management import execute_from_command_line

    from penmark.startup import start_django

    start_django()
    execute_from_command_line(["penmark manage", *arguments])
