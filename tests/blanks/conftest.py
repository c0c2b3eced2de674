import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from benchmarks.own_worksheets import draw
from gradebook.intake.tasks import mark_waiting_pages
from tests.classroom import give

KEYS = ["because", "friend", "people", "water", "enough", "laugh", "night", "would", "thumb"]


@pytest.fixture
def own(school_class):
    """A worksheet with nine words in its key, given today."""
    return give(school_class, "\n".join(KEYS), timezone.localdate()).worksheet


@pytest.fixture(scope="session")
def pictures():
    return draw("pictures", 6)


@pytest.fixture
def send(web, own):
    """Uploads a blank and runs the worker. The page that the teacher then sees."""

    def send(data, name="sheet.pdf"):
        web.post(f"/worksheets/{own.pk}/own/upload/", {"files": SimpleUploadedFile(name, data)})
        mark_waiting_pages()
        return web.get(f"/worksheets/{own.pk}/own/")

    return send
