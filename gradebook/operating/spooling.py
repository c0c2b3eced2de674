"""Where a large upload waits until a view takes it."""

import io
import tempfile
from contextlib import suppress
from typing import IO

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class NamelessFileHandler(FileUploadHandler):
    """Django's own temporary files have names, so a crash or a full disk would leave half a photo behind."""

    spool: IO[bytes] | None = None

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.spool = self.spool or tempfile.TemporaryFile()  # noqa: SIM115 (the request closes it)
        try:
            self.spool.write(raw_data)
            self.spool.flush()
        except OSError:
            with suppress(OSError):
                self.spool.close()
            raise

    def file_complete(self, file_size: int) -> UploadedFile:
        spool, self.spool = self.spool or io.BytesIO(), None
        spool.seek(0)
        return UploadedFile(spool, self.file_name, self.content_type, file_size, self.charset)
