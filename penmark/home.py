"""Where one installation keeps its data."""

import os
import secrets
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def data_folder() -> Path:
    folder = Path(os.environ.get("PENMARK_DATA") or user_data_path("penmark", appauthor=False)).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """Made on first use. It appears whole and only once, so a web server and a worker may start together."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


def replace_secret_key(folder: Path, key: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
        draft.write(key)
    Path(draft.name).replace(folder / "secret-key")


def file_storage(env: Mapping[str, str]) -> dict[str, object]:
    """The address and keys must all be given, so that boto3 never goes looking for others on the network."""
    if not env.get("PENMARK_S3_URL"):
        return {"BACKEND": "gradebook.operating.disk.Disk"}
    url = urlsplit(env["PENMARK_S3_URL"])
    bucket, _, folder = url.path.strip("/").partition("/")
    if url.scheme not in ("http", "https") or not url.hostname or not bucket:
        raise ImproperlyConfigured("PENMARK_S3_URL must look like https://s3.example.org/BUCKET.")
    if not (env.get("PENMARK_S3_KEY") and env.get("PENMARK_S3_SECRET")):
        raise ImproperlyConfigured("PENMARK_S3_URL needs PENMARK_S3_KEY and PENMARK_S3_SECRET as well.")
    options = {
        "endpoint_url": f"{url.scheme}://{url.netloc}",
        "bucket_name": bucket,
        "location": folder,
        "access_key": env["PENMARK_S3_KEY"],
        "secret_key": env["PENMARK_S3_SECRET"],
        "region_name": env.get("PENMARK_S3_REGION") or "us-east-1",
    }
    return {"BACKEND": "gradebook.operating.bucket.Bucket", "OPTIONS": options}
