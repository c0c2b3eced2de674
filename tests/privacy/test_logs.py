import io
import logging

import pytest
from django.db import OperationalError
from django.test import Client

from gradebook.intake import papers
from gradebook.models import Student
from gradebook.roster import views
from tests import classroom

NAME = "Quennell"


@pytest.fixture
def log():
    """What the handler in Penmark's own settings writes."""
    [handler] = [each for each in logging.getLogger().handlers if each.name == "console"]
    stream = handler.setStream(written := io.StringIO())
    yield written
    handler.setStream(stream)


def test_a_page_that_fails_is_logged_by_number_with_where_it_failed(log, teacher, monkeypatch):
    def recognise(page, photo, reader):
        try:
            return {}[str(page.work or page)]
        except KeyError as error:
            raise ValueError(f"No paper for {page}") from error

    work = classroom.give(classroom.make_class(teacher, [NAME])).works.get()
    monkeypatch.setattr(papers, "recognise", recognise)
    [page] = classroom.upload(teacher, classroom.photos(work, ["", "", ""])[0], f"{NAME}.jpg")
    for wanted in (f"Page {page.pk} could not be marked", "in recognise", "KeyError", "ValueError"):
        assert wanted in log.getvalue()
    assert NAME not in log.getvalue()


def test_a_failed_request_is_logged_without_its_query_or_the_databases_quotation(log, web, monkeypatch):
    monkeypatch.setattr(views, "find", lambda request, *_: Student.objects.get(pk=request.GET["name"]))
    web.raise_request_exception = False
    assert web.get(f"/students/1/edit/?name={NAME}").status_code == 500
    assert "Status 500 at /students/<int:pk>/edit/" in log.getvalue()
    assert NAME not in log.getvalue()


def test_a_child_who_types_their_name_at_the_teachers_sign_in_is_not_logged(log, teacher):
    for _ in range(9):
        Client().post(f"/sign-in/?next=/{NAME}", {"username": NAME, "password": "x"}, headers={"User-Agent": NAME})
    assert "Locking out" in log.getvalue()
    assert NAME not in log.getvalue()


def test_what_is_wrong_with_the_machine_is_still_said(log):
    logging.getLogger("penmark.marker").warning("Waiting: %s", OperationalError(f"locked\nDETAIL: ({NAME})"))
    logging.getLogger("celery").error("%(id)d %(exc)s", {"id": 7, "exc": OSError(28, "No space left", f"{NAME}.jpg")})
    lines = [line.split(": ", 1)[1] for line in log.getvalue().splitlines()]
    assert lines == ["Waiting: OperationalError: locked", "7 OSError: No space left"]
