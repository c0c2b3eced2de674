import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from gradebook.api.models import Token
from gradebook.api.pages import MOST_TOKENS
from gradebook.api.tokens import EachMinute
from gradebook.privacy.models import Entry
from tests.api.calling import Caller, checked
from tests.classroom import sign_in_browser, signed_in


def me(secret):
    return Client().get("/api/v1/me", headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_and_works_until_it_is_revoked(web, outsider):
    secret = re.search(r"penmark_[\w-]+", web.post("/account/tokens/", {"name": "Scanner"}).text)[0]
    token = Token.objects.get(name="Scanner")
    assert secret not in web.get("/account/tokens/").text + str(vars(token))
    assert token.last_used is None
    assert checked(me(secret), 200) == {"username": "rivera", "admin": True}
    assert "Never" not in web.get("/account/tokens/").text

    assert signed_in(outsider.teacher).post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    web.post(f"/account/tokens/{token.pk}/revoke/")
    assert "revoked" in checked(me(secret), 401)["problems"][0]["message"]
    assert [each.action for each in Entry.objects.all()[:2]] == ["revoked an API token", "made an API token"]


def test_a_deactivated_teachers_tokens_stop(api, teacher):
    teacher.is_active = False
    teacher.save()
    assert api.get("classes", 401)["error"] == "unauthenticated"


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer a b", "Bearer \xff\xfe", "Bearer \0", "Basic cml2ZXJh"])
def test_nothing_but_a_token_opens_the_api(web, header):
    response = web.get("/api/v1/classes", headers={"Authorization": header})
    assert checked(response, 401)["error"] == "unauthenticated"
    assert response["WWW-Authenticate"] == "Bearer"


def test_the_stored_hash_is_no_token(api):
    assert me(Token.objects.get().digest).status_code == 401


def test_a_teacher_cannot_make_endless_tokens(web, teacher):
    for _ in range(MOST_TOKENS):
        Token.issue(teacher, "One of many")
    assert "Revoke one first" in web.post("/account/tokens/", {"name": "One more"}).text
    assert teacher.api_tokens.count() == MOST_TOKENS


def test_requests_on_many_connections_share_one_exact_limit(transactional_db, teacher, monkeypatch):
    now = timezone.now().replace(second=20)
    monkeypatch.setattr(timezone, "now", lambda: now)
    monkeypatch.setattr(EachMinute, "THROTTLE_RATES", {"token": "10/minute"})
    secret = Token.issue(teacher, "Runaway")

    def call(_):
        try:
            return me(secret).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(call, range(16))) == [200] * 10 + [429] * 6
    assert checked(refusal := me(secret), 429)["error"] == "throttled"
    assert refusal["Retry-After"] == "40"
    assert Caller(teacher).get("me")["username"] == "rivera"
    now += timedelta(seconds=40)
    assert me(secret).status_code == 200


def test_a_teacher_makes_a_token_and_tries_it_in_the_browser(page, live_server, teacher, school_class):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    sign_in_browser(page, live_server, teacher)
    page.goto(f"{live_server.url}/account/tokens/")
    page.get_by_label("What it is for").fill("Trying it")
    page.get_by_role("button", name="Make the token").click()
    secret = page.get_by_label("Your new token").input_value()

    page.get_by_role("link", name="Browse the API").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(secret)
    page.locator(".modal-ux .authorize").click()
    page.locator(".modal-ux .btn-done").click()
    page.get_by_text("List classes").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"name": "Year 3"')
    assert all(url.startswith(live_server.url) for url in asked)
