"""The test stands where the proxy would, at 127.0.0.1, and says what a proxy would say."""

import re

import pytest
import requests

from benchmarks.live import PASSWORD, finished, penmark, printed
from benchmarks.services import free_ports

SITE = "https://penmark.school.example"
BEHIND_A_PROXY = {"PENMARK_URL": SITE, "PENMARK_PROXY": "127.0.0.1"}


class Visitor:
    def __init__(self, port, address, scheme="https"):
        self.local, self.session = f"http://127.0.0.1:{port}", requests.Session()
        self.session.trust_env = False
        self.session.headers.update({"Host": "penmark.school.example", "Origin": SITE})
        self.session.headers.update({"X-Forwarded-For": address, "X-Forwarded-Proto": scheme})

    def get(self, path):
        return self.session.get(self.local + path, allow_redirects=False)

    def post(self, path, **fields):
        token = self.get(path).cookies["csrftoken"]
        headers = {"Cookie": f"csrftoken={token}", "X-CSRFToken": token}
        return self.session.post(self.local + path, fields, headers=headers, allow_redirects=False)

    def signs_in(self, password):
        return self.post("/sign-in/", username="rivera", password=password).status_code


def test_check_deploy_is_clean_behind_a_tls_proxy(tmp_path):
    env = BEHIND_A_PROXY | {"DJANGO_ALLOW_ASYNC_UNSAFE": ""}  # The browser tests set it in this process.
    said = finished("manage", "check", "--deploy", "--fail-level", "DEBUG", data=tmp_path, env=env)
    assert said == "System check identified no issues (0 silenced).\n"


def test_behind_the_proxy_everything_is_https_and_each_visitor_has_their_own_limit(tmp_path):
    [port] = free_ports(1)
    with penmark("serve", "--port", str(port), "--no-worker", data=tmp_path, env=BEHIND_A_PROXY) as server:
        setup, teacher = printed(server, r"/setup/\S+"), Visitor(port, "192.0.2.10")
        made = teacher.post(setup, username="rivera", password1=PASSWORD, password2=PASSWORD)
        assert [cookie.secure for cookie in made.cookies] == [True, True]
        assert re.match(r"max-age=\d{8}", made.headers["Strict-Transport-Security"])
        assert "unsafe" not in teacher.get("/sign-in/").headers["Content-Security-Policy"]

        plain = Visitor(port, "192.0.2.10", "http")
        assert plain.get("/sign-in/").headers["Location"] == f"{SITE}/sign-in/"
        assert plain.get("/health/").text == "ok\n"

        # Whatever a visitor puts in the header comes before the address that the proxy adds.
        guesses = [Visitor(port, f"192.0.2.{at}, 198.51.100.7").signs_in("guess") for at in range(3, 11)]
        assert guesses == [200] * 7 + [429]
        assert teacher.signs_in(PASSWORD) == 302


@pytest.mark.parametrize(("proxy", "status"), [("", 302), ("192.0.2.1", 301)])
def test_nobody_else_is_believed(tmp_path, proxy, status):
    [port] = free_ports(1)
    env = BEHIND_A_PROXY | {"PENMARK_PROXY": proxy}
    with penmark("serve", "--port", str(port), "--no-worker", data=tmp_path, env=env) as server:
        printed(server, "Ctrl-C")
        response = Visitor(port, "192.0.2.10").get("/sign-in/")
    assert response.status_code == status
    assert "Strict-Transport-Security" not in response.headers
