import io
import zipfile
from contextlib import suppress
from unittest import mock
from uuid import uuid4

import pillow_heif
import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from PIL import ExifTags, Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from gradebook.intake import originals, papers, pipeline, tray
from gradebook.intake.receiving import receive
from gradebook.intake.tasks import mark_waiting_pages
from gradebook.models import Page, Upload
from gradebook.privacy import files
from gradebook.privacy.housekeeping import tidy_up
from tests.capture.cameras import Sender, phone_for
from tests.classroom import answers_of, give, make_class, make_teacher, photos, upload
from tests.gradebook.test_any_paper import NUMBERED, WORDS, book

WRITTEN = ["knee", "rabit", "friend"]
PLACE = "12 Orchard Lane"


def located(photo, kind="JPEG"):
    """As a phone held sideways saves it."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.ImageDescription] = PLACE
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: PLACE.encode()}
    saved = io.BytesIO()
    Image.open(io.BytesIO(photo)).rotate(90, expand=True).save(saved, kind, exif=exif.tobytes(), quality=92)
    return saved.getvalue()


def as_heic(photo):
    saved = io.BytesIO()
    upright = Image.open(io.BytesIO(located(photo)))
    pillow_heif.from_pillow(upright).save(saved, quality=50, enc_params={"preset": "ultrafast"})
    return saved.getvalue()


def zipped(photo):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("photo.jpg", located(photo))
    return packed.getvalue()


def in_a_pdf(photo):
    saved = io.BytesIO()
    image = ImageReader(io.BytesIO(photo))
    canvas = Canvas(saved, image.getSize())
    canvas.setSubject(PLACE)
    canvas.drawImage(image, 0, 0)
    canvas.save()
    return saved.getvalue()


def read(work):
    return [answer.read_text for answer in answers_of(work)]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", as_heic, zipped, in_a_pdf])
def test_where_a_photo_was_taken_is_stored_nowhere_once_it_is_read(disk, work, teacher, kind):
    photo = photos(work, WRITTEN)[0]
    receive(teacher, uuid4(), "upload", ContentFile(kind(photo) if callable(kind) else located(photo, kind)))
    assert disk.holds(PLACE)
    mark_waiting_pages()
    assert read(work) == WRITTEN
    assert disk.files() == {Page.objects.get().picture.name}
    assert not disk.holds(PLACE)


def test_nor_for_pages_that_are_repeats_damaged_strangers_or_blanks(disk, work, teacher):
    photo = located(photos(work, WRITTEN)[0])
    pages = [*upload(teacher, photo), *upload(teacher, photo), *upload(teacher, photo[:3000])]
    pages += [*upload(teacher, photo + b"again"), *upload(make_teacher("other"), photo)]
    receive(teacher, uuid4(), "blank.jpg", ContentFile(photo), blank_for=work.assignment.worksheet)
    mark_waiting_pages()
    assert [page.state for page in pages] == ["marked", "repeat", "failed", "second", "unplaced"]
    assert not disk.holds(PLACE)
    with pages[-1].source.open() as source:
        assert Image.open(source).size == Image.open(io.BytesIO(photo)).size[::-1]


def test_a_page_from_the_tray_is_read_from_its_clean_copy_which_then_goes_too(disk, work, teacher):
    upload(teacher, photos(work, ["", "", ""])[0])
    [second] = upload(teacher, located(photos(work, WRITTEN)[0]))
    tray.use_instead(second)
    mark_waiting_pages()
    assert read(work) == WRITTEN
    assert disk.files() == set(Page.objects.values_list("picture", flat=True))


def test_a_page_marked_for_the_wrong_child_is_read_again_from_its_picture(disk, work, teacher):
    [page] = upload(teacher, photos(work, WRITTEN)[0])
    bens = work.assignment.works.get(student__name="Ben")
    tray.disown(page)
    tray.assign(page, bens)
    mark_waiting_pages()
    assert (read(work), read(bens)) == ([], WRITTEN)
    assert disk.files() == {Page.objects.get().picture.name}


def test_so_is_the_page_of_an_exercise_book(school_class, teacher):
    adas, bens, _ = give(school_class, "\n".join(WORDS)).works.all()
    [page] = upload(teacher, book("Name: Ada", "", "1. knee", "2. rabit", *NUMBERED[2:]))
    assert page.work == adas
    tray.disown(page)
    tray.assign(page, bens)
    mark_waiting_pages()
    assert [answer.outcome for answer in answers_of(bens)] == ["right", "wrong", *["right"] * 4]


@pytest.mark.parametrize("fault", [ValueError, SystemExit])
def test_a_photo_that_penmark_failed_on_is_kept_only_as_a_clean_copy_for_another_try(disk, work, teacher, web, fault):
    receive(teacher, uuid4(), "a.jpg", ContentFile(located(photos(work, WRITTEN)[0])))
    with mock.patch.object(papers, "recognise", side_effect=fault):
        while Page.objects.filter(state="waiting").update(claimed_until=None):
            with suppress(SystemExit):
                mark_waiting_pages()
    assert not disk.holds(PLACE)
    assert "Try again" in web.get("/tray/").text
    tray.try_again(Page.objects.get())
    mark_waiting_pages()
    assert read(work) == WRITTEN
    assert disk.files() == {Page.objects.get().picture.name}


def test_a_file_that_stops_penmark_as_it_is_opened_is_not_kept(disk, work, teacher, web):
    receive(teacher, uuid4(), "a.jpg", ContentFile(located(photos(work, WRITTEN)[0])))
    Page.objects.update(attempts=pipeline.MAX_ATTEMPTS)
    mark_waiting_pages()
    assert disk.files() == set()
    assert "Try again" not in web.get("/tray/").text
    tray.try_again(Page.objects.get())
    mark_waiting_pages()
    assert Page.objects.get().problem == originals.GONE


@pytest.mark.parametrize("on_a_phone", [False, True])
def test_nor_is_where_a_camera_shot_was_taken(disk, work, web, settings, on_a_phone):
    settings.PENMARK_URL, batch = "http://penmark.school.example", f"/upload/{uuid4()}/"
    camera = phone_for(web, batch) if on_a_phone else Sender(web, f"{batch}shots/")
    sent = camera.send(located(photos(work, WRITTEN)[0]))
    assert disk.holds(PLACE)
    assert camera.after(sent)["headline"] == "Ada: 2 out of 3"
    assert not disk.holds(PLACE)


def test_originals_that_an_earlier_release_or_a_crash_left_are_cleaned(disk, teacher, monkeypatch):
    strangers = give(make_class(make_teacher("other"))).works.first()
    with monkeypatch.context() as earlier:
        earlier.setattr(originals, "let_go", lambda _: None)
        upload(teacher, located(photos(strangers, WRITTEN)[0]))
    assert disk.holds(PLACE)
    tidy_up()
    page = Page.objects.get()
    assert disk.files() == {page.picture.name, page.source.name}
    assert not disk.holds(PLACE)


def test_a_file_goes_with_its_record_but_not_on_a_rollback_nor_during_a_backup(disk, assignment, teacher):
    receive(teacher, uuid4(), "blank.pdf", ContentFile(b"%PDF-"), blank_for=assignment.worksheet)
    with transaction.atomic():
        Upload.objects.all().delete()
        transaction.set_rollback(True)
    with files.held():
        assignment.delete()
        assignment.worksheet.delete()
        tidy_up()
        assert len(disk.files()) == 1
    assert disk.files() == set()
