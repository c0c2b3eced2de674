"""Stored files in an S3-compatible bucket, which web servers and workers on different machines can share."""

import io
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import IO, Self

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from gradebook.operating.trouble import StorageFailed

LARGE_BYTES = 16_000_000


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise
    except (Boto3Error, BotoCoreError, ClientError, OSError) as error:
        raise StorageFailed from error


class Bucket(S3Storage):
    def get_default_settings(self) -> dict[str, object]:
        config = Config(
            s3={"addressing_style": "path"},
            signature_version="s3v4",
            connect_timeout=3,
            read_timeout=20,
            retries={"mode": "standard", "total_max_attempts": 2},
            request_checksum_calculation="when_required",  # Many servers besides Amazon's refuse the newer checksums.
            response_checksum_validation="when_required",
        )
        ours = {"client_config": config, "transfer_config": TransferConfig(use_threads=False), "security_token": None}
        return super().get_default_settings() | ours

    def _open(self, name: str, mode: str = "rb") -> File:
        """For reading. The whole file is fetched here, so that no decoder meets a broken connection."""
        with _reaching():
            stored = super()._open(name, "rb").obj
            if stored.content_length < LARGE_BYTES:
                return _Fetched(io.BytesIO(stored.get()["Body"].read()), name, self)
            return _Fetched(io.BufferedReader(_Cursor(*_local_copy(self, stored.key, stored.e_tag))), name, self)

    def _save(self, name: str, content: File) -> str:
        with _reaching():
            return super()._save(name, content)

    def delete(self, name: str) -> None:
        with _reaching():
            super().delete(name)

    def size(self, name: str) -> int:
        with _reaching():
            return super().size(name)

    def exists(self, name: str) -> bool:
        with _reaching():
            return super().exists(name)


class _Fetched(File):
    def __init__(self, file: IO[bytes], name: str, storage: Bucket) -> None:
        super().__init__(file, name)
        self.storage = storage

    def open(self, mode: str | None = None, *_: object, **__: object) -> Self:
        """Django would look on the disk for a file that is opened a second time."""
        if self.closed:
            self.file = self.storage.open(self.name).file
        self.seek(0)
        return self


@lru_cache(maxsize=3)
def _local_copy(storage: Bucket, key: str, version: str) -> "tuple[IO[bytes], threading.Lock]":
    """A long PDF is opened once for each of its pages, but fetched once. The copy has no name on the disk."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (it closes when the cache and its last reader let go)
    storage.bucket.download_fileobj(key, copy, Config=storage.transfer_config)
    copy.flush()
    return copy, threading.Lock()


class _Cursor(io.RawIOBase):
    """One reader's place in a file that several threads share."""

    def __init__(self, file: IO[bytes], lock: "threading.Lock") -> None:
        self.file, self.lock, self.at = file, lock, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self.lock:
            self.file.seek(self.at)
            self.at = self.file.seek(offset, whence)
        return self.at

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        with self.lock:
            self.file.seek(self.at)
            data = self.file.read(len(buffer))
        buffer[: len(data)] = data
        self.at += len(data)
        return len(data)
