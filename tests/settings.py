"""Penmark's own settings, with the data in a folder that goes when the tests end."""

import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="penmark-tests-")
os.environ["PENMARK_DATA"] = _data.name
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
for name in ("DATABASE_URL", "REDIS_URL", "PENMARK_URL", "PENMARK_PROXY", "PENMARK_S3_URL"):
    os.environ.pop(name, None)

from penmark.settings import *  # noqa: E402, F403

DATABASES["default"]["TEST"] = {"NAME": f"{_data.name}/test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
