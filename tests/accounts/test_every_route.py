"""Walks the URLconf on one class's real records, so that no route goes unguarded."""

import copy
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from benchmarks import school, site_map
from gradebook.api.models import Token
from gradebook.models import Change, Shot, Work
from gradebook.retraining.models import Crop, Promotion, Run
from recognition.reader.reading import Reading
from tests import classroom
from tests.accounts.routes import ALSO, GUARDED, SHARED, Visitor
from tests.insights.test_queries import WORDS
from tests.retraining.school import stored_version

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
SIGN_IN = ("/sign-in/?next=", "/me/sign-in/")
# The child, their teacher's comment, their photo and their class.
SECRETS = (b"Student 01", b"Well tried", b"IMG_0.jpg", b"Year 4")
MAY_KNOW = {
    Visitor.OWNER: SECRETS,
    Visitor.STUDENT: (b"Student 01", b"Well tried", b"Year 4"),
    Visitor.CLASSMATE: (b"Year 4",),
}
BOOKKEEPING = ("django_session", "axes_", "gradebook_token")


class Site:
    def __init__(self):
        work = site_map.weakest_work(school.make_class("rivera", 3, [WORDS] * 2))
        Work.objects.filter(pk=work.pk).update(comment="Well tried")
        User.objects.update(is_superuser=False)
        owner, outsider = classroom.teacher_of(work), classroom.make_teacher("outsider")
        classroom.make_class(outsider, name="Robins")
        classmate = work.assignment.works.exclude(pk=work.pk)[0].student
        self.browsers = {
            Visitor.STRANGER: Client(),
            Visitor.STUDENT: site_map.signed_in_student(work.student),
            Visitor.CLASSMATE: site_map.signed_in_student(classmate),
        }
        teachers = {Visitor.OWNER: owner, Visitor.OUTSIDER: outsider}
        teachers[Visitor.ADMIN] = User.objects.create_superuser("head")
        self.browsers |= {visitor: classroom.signed_in(each) for visitor, each in teachers.items()}
        self.tokens = {visitor: Token.issue(each, "walk") for visitor, each in teachers.items()}

        self.browser = Client(raise_request_exception=False)

        version, answer, upload = stored_version(), work.answers.first(), work.pages.get().upload
        change = Change.objects.create(answer=answer, teacher=owner, action="right", before={}, after={})
        sample = Crop.objects.create(answer=answer, reading=Reading().to_bytes(), label="a", labelled=timezone.now())
        self.ids = site_map.ids_around(work, self.browsers[Visitor.STUDENT]) | {
            "uidb64": "MQ",
            "token": "guess",
            "tokens": owner.api_tokens.get().pk,
            "versions": version.pk,
            "promotions": Promotion.objects.create(version=version).pk,
            "runs": Run.objects.create().pk,
            "samples": sample.pk,
            "models": version.pk,
            "works": work.pk,
            "batch": upload.batch,
            "practices": work.student.school_class.practices.get().pk,
            "corrections": change.pk,
            "rest": "nowhere",
        }
        # Whatever a POST needs to get as far as its record.
        self.bodies = {
            "teacher-shots": {"shot": Shot.objects.create(upload=upload).pk},
            "settle-page": {"choice": "disown"},
            "change-teacher": {"choice": "deactivate"},
        }

    def visit(self, visitor, method, name, route):
        """The response, its bytes, and what it wrote to the database, which is then undone."""
        browser = self.browser
        browser.cookies = copy.deepcopy(self.browsers[visitor].cookies)
        with_token = visitor in self.tokens and route.startswith("api/")
        headers = {"Authorization": f"Bearer {self.tokens[visitor]}"} if with_token else {}
        address = site_map.address(route, self.ids) + site_map.QUERIES.get(name, [""])[0]
        with writes_undone() as writes:
            if method == "POST" and name in self.bodies:
                response = browser.post(address, self.bodies[name], headers=headers)
            else:
                response = browser.generic(method, address, headers=headers)
            return response, response.getvalue(), writes


@contextmanager
def writes_undone():
    writes = []

    def note(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        wrote = sql.startswith("INSERT") or (sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount)
        if wrote and not any(table in sql[:45] for table in BOOKKEEPING):
            writes.append(sql)
        return result

    with transaction.atomic(), connection.execute_wrapper(note):
        yield writes
        transaction.set_rollback(True)


def is_refusal(response):
    return response.status_code in (401, 403, 404, 405) or response.get("Location", "").startswith(SIGN_IN)


def methods_for(visitor, listed, route):
    """All of them, but where more would only repeat another visit."""
    if visitor == Visitor.CLASSMATE and not listed and not route.startswith("me/"):
        return ()
    if visitor == Visitor.ADMIN and not listed:
        return ("GET", "POST", "DELETE")
    return ("GET", "POST") if listed and not route.startswith("api/") else METHODS  # A page draws itself for any.


def faults(site, visitor, name, route):
    listed, answered = visitor in (SHARED | GUARDED)[name], False
    for method in methods_for(visitor, listed, route):
        allowed = listed or (visitor, method, name) in ALSO
        known = SECRETS if allowed and name in GUARDED and visitor == Visitor.ADMIN else MAY_KNOW.get(visitor, ())
        response, body, writes = site.visit(visitor, method, name, route)
        if response.status_code >= 500:
            yield f"{method} failed: {response.exc_info[1] if response.exc_info else body!r}"
        yield from (f"{method} showed {each}" for each in SECRETS if each in body and each not in known)
        if writes and not allowed:
            yield f"{method} wrote {writes[0]}"
        if method == "OPTIONS" and route.startswith("api/"):
            continue  # It describes the route, and looks at no record.
        answered |= not is_refusal(response) or (allowed and name.endswith("sign-out") and method == "POST")
        if not (allowed or is_refusal(response)):
            yield f"{method} was answered with {response.status_code}"
    if listed and not answered:
        yield "was refused by every method, so its address may not be real"


def test_every_route_is_listed_with_who_may_use_it():
    assert {name for name, _ in site_map.routes()} == {*SHARED, *GUARDED}


def test_every_route_answers_only_those_it_is_for_whatever_the_method(db, settings):
    settings.PENMARK_URL = "http://penmark.example"  # Cards need an address to print.
    site = Site()
    found = [
        f"{name}, for {visitor.value}: {fault}"
        for name, route in site_map.routes()
        for visitor in Visitor
        for fault in faults(site, visitor, name, route)
    ]
    assert not found, "\n".join(found)
