"""The `penmark` command."""

import importlib
import os
import pkgutil

import click

from penmark import commands

# Penmark gives each core a picture of its own, so OpenBLAS's idle threads would only spin beside them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class Commands(click.Group):
    """Imports only the subcommand that is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{commands.__name__}.{cmd_name}").command


@click.group(cls=Commands)
@click.version_option(package_name="penmark")
def main() -> None:
    """Penmark marks handwritten homework."""
