import pypdfium2
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from gradebook.models import Assignment, Sheet, Student
from tests.classroom import hand_in, make_class, make_teacher, make_worksheet, signed_in, type_in, worksheet_data
from worksheets.models import Worksheet

CLASS = {"name": "Year 3", "variety": "british", "paper": "a4"}


def confirm(web, address, preview):
    """Submits the preview as it was shown."""
    formset = preview.context["preview"]
    fields = [*formset.management_form, *(field for row in formset for field in row)]
    sent = {each.html_name: each.value() for each in fields if each.value() is not None}
    return web.post(address, CLASS | {"confirmed": "", "size": preview.context["size"]} | sent)


def pages_of(response):
    document = pypdfium2.PdfDocument(b"".join(response.streaming_content))
    return [page.get_textpage().get_text_range() for page in document]


def test_a_class_is_made_only_after_its_preview_and_namesakes_are_told_apart(web):
    preview = web.post("/classes/new/", CLASS | {"names": "Sam Lee\nAda\nSam Lee"})
    assert not Student.objects.exists()
    confirm(web, "/classes/new/", preview)
    assert [str(student) for student in Student.objects.all()] == ["Ada", "Sam Lee", "Sam Lee (2)"]


def test_importing_a_register_again_adds_only_the_newcomers(school_class, web):
    address = f"/classes/{school_class.pk}/add/"
    confirm(web, address, web.post(address, {"file": SimpleUploadedFile("r.csv", b"Name\nADA\nBen\nDee")}))
    assert [student.name for student in school_class.students.all()] == ["Ada", "Ben", "Cy", "Dee"]


def test_a_name_that_cannot_be_printed_is_refused(web):
    assert "can&#x27;t print “🦄”" in web.post("/classes/new/", CLASS | {"names": "Ada 🦄"}).text


def test_a_key_that_the_model_cannot_read_is_refused_naming_the_character(web):
    page = web.post("/worksheets/new/", worksheet_data("knee\nsmørbrød", date="2026-09-18")).text
    assert "Line 2: Penmark can&#x27;t read “ø”" in page
    assert not Worksheet.objects.exists()


def test_a_worksheet_goes_to_several_classes_or_a_group(teacher, school_class, web):
    other = make_class(teacher, ["Dee", "Eve"], "Year 4")
    giving = {"date": "2026-09-18", "classes": [school_class.pk, other.pk], "students": [other.students.first().pk]}
    web.post("/worksheets/new/", worksheet_data("knee", **giving))
    given = [[work.student.name for work in each.works.all()] for each in Assignment.objects.order_by("pk")]
    assert given == [["Ada", "Ben", "Cy"], ["Dee"]]


def test_a_worksheet_cannot_be_given_to_someone_elses_class(teacher, web):
    theirs = make_class(make_teacher("outsider"))
    giving = {"date": "2026-09-18", "classes": [theirs.pk], "students": [theirs.students.first().pk]}
    web.post(make_worksheet(teacher).get_absolute_url(), giving)
    assert not Assignment.objects.exists()


def test_a_copy_is_a_worksheet_of_its_own(assignment, web):
    web.post(f"/worksheets/{assignment.worksheet_id}/copy/")
    copy = Worksheet.objects.first()
    copy.questions.filter(number=1).update(keys=["lamb"])
    assert [str(each) for each in copy.questions.all()] == ["lamb", "rabbit", "friend"]
    assert [str(each) for each in assignment.worksheet.questions.all()] == ["knee", "rabbit", "friend"]


def test_each_student_gets_a_named_sheet_that_reprints_with_the_same_code(assignment, web):
    pages = pages_of(web.get(f"/assignments/{assignment.pk}/sheets.pdf"))
    for text, work in zip(pages, assignment.works.all(), strict=True):
        assert work.student.name in text
        assert work.sheets.get().printed_code in text
        assert "rabbit" not in text
    assert pages_of(web.get(f"/assignments/{assignment.pk}/sheets.pdf")) == pages
    assert Sheet.objects.count() == 3
    assert "rabbit" in pages_of(web.get(f"/worksheets/{assignment.worksheet_id}/answers.pdf"))[0]


def test_nothing_that_holds_marks_can_be_removed(assignment, work, web):
    type_in(work, ["knee", "rabbit", "friend"])
    web.post(f"/students/{work.student_id}/remove/")
    web.post(f"/classes/{assignment.school_class_id}/remove/")
    web.post(f"/assignments/{assignment.pk}/take-back/")
    web.post(f"/worksheets/{assignment.worksheet_id}/delete/")
    assert work.answers.count() == 3


def test_an_unused_assignment_can_be_taken_back_and_its_worksheet_deleted(assignment, web):
    web.get(f"/assignments/{assignment.pk}/sheets.pdf")
    web.post(f"/assignments/{assignment.pk}/take-back/")
    web.post(f"/worksheets/{assignment.worksheet_id}/delete/")
    assert not Worksheet.objects.exists()


def test_a_class_made_by_mistake_can_be_deleted_even_with_its_page_in_the_tray(assignment, work, web):
    page = hand_in(work, ["knee", "rabbit", "friend"])[0].page
    web.post(f"/pages/{page.pk}/settle/", {"choice": "disown"})
    web.post(f"/classes/{assignment.school_class_id}/remove/")
    web.post(f"/worksheets/{assignment.worksheet_id}/delete/")
    assert (Student.objects.count(), Worksheet.objects.count()) == (0, 0)
    assert "photo.jpg" in web.get("/tray/").text


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_a_worksheet_needs_no_title(web):
    for title in ("", "Week 2", " "):
        web.post("/worksheets/new/", worksheet_data("knee", title=title, date="2026-09-18"))
    assert [each.title for each in Worksheet.objects.order_by("pk")] == ["Test 1", "Week 2", "Test 3"]


def test_home_and_an_empty_tray_lead_to_the_answers_that_are_waiting(web, assignment):
    review = f'href="/assignments/{assignment.pk}/review/">Check 4 answers'
    assignment.works.update(to_check=2)
    assignment.works.filter(student__name="Cy").update(excused=True)
    assert review in web.get("/").text
    assert review in web.get("/tray/").text
    assert "/review/" not in signed_in(make_teacher("outsider")).get("/").text
