import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from gradebook.intake.tasks import mark_waiting_pages
from tests.api.calling import problems
from tests.classroom import photos, upload


def file(data, name="photo.jpg"):
    return SimpleUploadedFile(name, data)


def test_an_upload_is_followed_to_its_marks_and_its_tray(api, outsider, work):
    [photo] = photos(work, ["knee", "rabit", "friend"])
    sent = api.form("uploads", {"files": [file(photo), file(b"Trip money", "notes.txt")]}, 202)
    assert (sent["waiting"], sent["finished"]) == (2, False)
    api.form("uploads", {"files": file(photo), "batch": sent["batch"]}, 202)
    mark_waiting_pages()
    done = {"finished": True, "pages": 3, "waiting": 0, "marked": 1, "in_tray": 1, "assignments": [work.assignment_id]}
    assert api.get(f"uploads/{sent['batch']}") == sent | done
    outsider.get(f"uploads/{sent['batch']}", 404)

    marked, notes, repeat = api.all(f"pages?batch={sent['batch']}")
    assert (marked["work"], repeat["state"], api.all("pages?in_tray=true")) == (work.pk, "repeat", [notes])
    assert "no picture" in problems(api.get(f"pages/{notes['id']}/picture.jpg", 404))[None]
    api.post(f"pages/{notes['id']}/settle", {"choice": "set-aside"}, 204)
    [wrong] = api.all(f"answers?work={work.pk}&outcome=wrong")
    whole = Image.open(io.BytesIO(api.get(f"pages/{marked['id']}/picture.jpg")))
    crop = Image.open(io.BytesIO(api.get(f"answers/{wrong['id']}/handwriting.jpg")))
    assert wrong["read_text"] == "rabit"
    assert abs(crop.width - whole.width * (wrong["box"][2] - wrong["box"][0])) < 2

    address, bens = f"pages/{marked['id']}", work.assignment.works.get(student__name="Ben")
    assert "state is marked" in problems(api.post(f"{address}/assign", {"work": bens.pk}, 409))[None]
    api.post(f"{address}/settle", {"choice": "disown"}, 204)
    assert [each["student_name"] for each in api.get(f"{address}/suggestions")] == ["Ben", "Cy"]
    assert "code" in problems(api.post(f"{address}/assign", {"code": "AAA-AAA"}, 400))
    api.get(f"works/{bens.pk}/sheets.pdf")
    assert api.post(f"{address}/assign", {"code": bens.sheets.get().printed_code.lower()}, 200)["state"] == "waiting"
    mark_waiting_pages()
    assert [(each["student_name"], each["points"]) for each in api.all("works?handed_in=true")] == [("Ben", 2)]


def test_an_upload_with_no_file_says_so(api):
    assert "file" in problems(api.form("uploads", {"file": file(b"photo")}, 400))
    assert "not a file" in problems(api.form("uploads", {"files": "photo.jpg"}, 400))["files.0"]


def test_a_second_photo_can_be_disowned_as_it_can_in_the_tray(api, work, teacher):
    [first], [second] = (upload(teacher, photos(work, ["knee", "", ""], seed)[0]) for seed in (0, 1))
    api.post(f"pages/{second.pk}/settle", {"choice": "disown"}, 204)
    assert [api.get(f"pages/{page.pk}")["state"] for page in (first, second)] == ["marked", "unplaced"]
