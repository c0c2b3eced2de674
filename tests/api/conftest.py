import html
import re

import pytest

from benchmarks.live import Teacher
from tests.api.calling import Caller
from tests.classroom import make_teacher


@pytest.fixture
def api(teacher):
    return Caller(teacher)


@pytest.fixture
def outsider(teacher):
    return Caller(make_teacher("outsider"))


def token_from(link):
    """Sets up a real server's admin, and makes a token on its page. The server's address, and the token."""
    admin = Teacher(link)
    admin.get("/account/tokens/")
    fields = {"name": "Tests", "csrfmiddlewaretoken": admin.session.cookies["csrftoken"]}
    page = admin.session.post(f"{admin.site}/account/tokens/", fields, timeout=60)
    return admin.site, html.unescape(re.search(r'id="secret" value="(.+?)"', page.text)[1])
