import pytest

from tests import classroom
from tests.feedback.students import release, student_client


@pytest.fixture(autouse=True)
def reachable(settings):
    settings.PENMARK_URL = "http://penmark.school.example:8000"


@pytest.fixture
def returned(work):
    """Ada wrote nee, rabbit and frend, and the test has been released."""
    classroom.type_in(work, ["nee", "rabbit", "frend"])
    release(work.assignment)
    return work


@pytest.fixture
def ada(work):
    return student_client(work.student)
