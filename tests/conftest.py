import os
import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from benchmarks.common import SHARED
from tests import classroom

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


def unavailable(reason):
    """Skips on a developer's machine. CI must run everything, so there it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "handwriting").is_dir():
        unavailable(f"Needs the real handwriting in {SHARED}; see docs/benchmarks.md.")
    return SHARED


@pytest.fixture
def teacher(db):
    return classroom.make_teacher()


@pytest.fixture
def school_class(teacher):
    return classroom.make_class(teacher)


@pytest.fixture
def assignment(school_class):
    """Ada, Ben and Cy have been given knee, rabbit and friend."""
    return classroom.give(school_class)


@pytest.fixture
def work(assignment):
    return assignment.works.get(student__name="Ada")


@pytest.fixture
def web(teacher):
    return classroom.signed_in(teacher)


@pytest.fixture(scope="session")
def browser():
    """Playwright runs an event loop in this thread, which Django would otherwise take for async code."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("Needs Chromium on the PATH.")
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A browser tab. A script error, or anything that the content security policy blocks, fails the test."""
    context = browser.new_context()
    tab, errors = context.new_page(), []
    tab.on("pageerror", lambda error: errors.append(error.message))
    tab.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
    yield tab
    context.close()
    assert errors == []
