"""The servers that a school has beside Penmark, each in a process of its own and on loopback only."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self, TypeVar

T = TypeVar("T")


class NotInstalled(Exception):
    pass


def program(name: str) -> str:
    found = shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)
    if not found:
        raise NotInstalled(f"Needs {name} on the PATH.")
    return found


def free_ports(count: int) -> list[int]:
    with ExitStack() as probes:
        return [probes.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def wait_until(ready: Callable[[], T], seconds: float = 90, every: float = 0.05) -> T:
    deadline = time.monotonic() + seconds
    while not (result := ready()):
        if time.monotonic() > deadline:
            raise TimeoutError("Gave up waiting.")
        time.sleep(every)
    return result


class Redis:
    """It saves nothing, so killing it loses its queue."""

    def __init__(self) -> None:
        [self.port] = free_ports(1)
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(lambda: self.ask("ping") == "PONG")

    def ask(self, *command: str) -> str:
        asked = subprocess.run(["redis-cli", "-p", str(self.port), *command], capture_output=True, text=True)
        return asked.stdout.strip()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def postgres() -> Iterator[str]:
    """Its URL. PostgreSQL refuses to run as root, so root runs it as the postgres user."""
    initdb, user, [port] = Path(program("initdb")), "postgres" if os.geteuid() == 0 else None, free_ports(1)
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(name: str, *arguments: str) -> None:
            command = [str(initdb.with_name(name)), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=penmark", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-p {port} -h 127.0.0.1 -k {folder}")
        try:
            yield f"postgres://penmark@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
