import io
import json
import re
import zipfile
from uuid import uuid4

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from PIL import Image

from gradebook.feedback.cards import card_for
from gradebook.intake import tray
from gradebook.intake.receiving import receive
from gradebook.models import Page, Student, Upload, Work
from gradebook.practice.models import Mode
from gradebook.practice.retests import set_retest
from gradebook.practice.rounds import make_practice
from gradebook.retraining.models import Crop
from gradebook.roster.moving import move_student
from tests import classroom
from worksheets.models import Question

NAME = "Zoë Quennell"
TRACES = ("Quennell", "quennell", "S-90417", "Lovely joining", "rabbbit")


@pytest.fixture
def school_class(teacher):
    return classroom.make_class(teacher, [NAME, "Ben Okri"])


@pytest.fixture
def works(assignment):
    return assignment.works.get(student__name=NAME), assignment.works.get(student__name="Ben Okri")


@pytest.fixture
def term(works, teacher, school_class):
    """Both children's pages came in one PDF. She also has a second photo, a repeat, a card and a retest."""
    hers, bens = works
    Student.objects.filter(name=NAME).update(school_id="S-90417")
    pictures = [
        Image.open(io.BytesIO(classroom.photos(each, ["knee", "rabit", "friend"], at)[0]))
        for at, each in enumerate(works)
    ]
    pile = io.BytesIO()
    pictures[0].save(pile, "PDF", save_all=True, append_images=pictures[1:], quality=92)
    classroom.upload(teacher, pile.getvalue(), "zoe_quennell and Ben.pdf")
    again = classroom.photos(hers, ["knee", "rabbit", "friend"], seed=2)[0]
    assert [classroom.upload(teacher, again, "Quennell.jpg")[0].state for _ in range(2)] == ["second", "repeat"]
    classroom.say(classroom.answers_of(hers)[1], "text", "rabbbit")
    Work.objects.filter(pk=hers.pk).update(comment="Lovely joining")
    Page.objects.filter(work=bens).update(odds=[[bens.pk, 0.9], [hers.pk, 0.1]])
    card_for(hers.student)
    practice = make_practice(school_class, [each.student for each in works], Mode.STUDENT, "en", classroom.DAY)
    set_retest(practice, teacher, classroom.DAY)


def delete(browser, student, typed=NAME):
    return browser.post(f"/students/{student.pk}/remove/", {"name": typed}, follow=True)


@pytest.mark.usefixtures("disk", "term")
def test_a_deleted_child_leaves_no_byte_behind_and_her_classmate_loses_nothing(disk, works, web):
    hers, bens = works
    inks = [bytes(each.image) for each in Crop.objects.filter(answer__work=hers, label="rabbbit")]
    traces = [*TRACES, hers.student.card.token, inks[0][60:120]]
    web.get(f"/students/{hers.student_id}/everything.zip").close()
    assert all(disk.holds(each) for each in traces)

    assert "nothing was deleted" in delete(web, hers.student, "Ben Okri").text
    assert "is deleted" in delete(web, hers.student, NAME.lower()).text
    assert [each for each in traces if disk.holds(each)] == []
    [page] = Page.objects.all()
    assert (page.work, page.odds, str(page.upload)) == (bens, [[bens.pk, 0.9]], "A file")
    assert (disk.files(), Upload.objects.count()) == ({page.picture.name}, 1)
    assert [answer.read_text for answer in classroom.answers_of(bens)] == ["knee", "rabit", "friend"]
    retest = bens.student.works.exclude(pk=bens.pk).get()
    assert set(Question.objects.filter(worksheet=retest.assignment.worksheet)) == set(retest.questions())
    for each in (bens, retest, retest.assignment, bens.student.school_class, retest.assignment.practices.get()):
        assert web.get(each.get_absolute_url()).status_code == 200

    log = web.get("/admin/log/").text
    assert f"exported everything about student no. {hers.student_id}" in log
    assert f"<b>rivera</b> deleted student no. {hers.student_id}" in log


@pytest.mark.usefixtures("disk", "term")
def test_a_deleted_class_leaves_only_its_teachers_worksheet_and_the_log(disk, school_class, web):
    web.post(f"/classes/{school_class.pk}/remove/", {"name": "Year 3"})
    assert [each for each in (*TRACES, "Okri", "Year 3") if disk.holds(each)] == []
    assert disk.files() == set()
    left = {each.__name__ for each in apps.get_app_config("gradebook").get_models() if each.objects.exists()}
    assert left == {"Entry", "Draft"}  # A draft is a stored file's random name.
    assert [str(each) for each in Question.objects.all()] == ["knee", "rabbit", "friend"]


def test_pages_with_no_owner_go_if_they_look_like_hers_or_were_set_aside(disk, works, teacher, web):
    hers = works[0]
    pages = [classroom.hand_in(each, ["knee", "", ""])[0].page for each in works]
    for page, owner in zip(pages, works, strict=True):
        tray.disown(page)
        Page.objects.filter(pk=page.pk).update(odds=[[owner.pk, 0.7]])
    tray.set_aside(classroom.upload(teacher, b"not a photo")[0])
    assert "2 pages in" in web.get(f"/students/{hers.student_id}/remove/").text
    delete(web, hers.student)
    assert (list(Page.objects.all()), disk.files()) == (pages[1:], {pages[1].picture.name})
    assert not disk.holds("Quennell")


def test_nobody_is_deleted_while_a_pile_that_may_hold_their_page_is_being_marked(works, teacher, web):
    receive(teacher, uuid4(), "pile.pdf", ContentFile(b"%PDF-"))
    assert "still being marked" in delete(web, works[0].student).text
    assert Student.objects.count() == 2


def test_a_misspelling_let_pass_on_her_answer_is_still_never_taught_to_others(works, web):
    answers = [classroom.type_in(each, ["knee", "rabit", "friend"]) for each in works]
    classroom.say(answers[0][1], "accept-all", "rabit")
    delete(web, works[0].student)
    question = works[1].questions()[1]
    assert (question.keys, question.own_keys) == (["rabbit", "rabit"], ["rabbit"])
    web.post(f"/classes/{works[1].student.school_class_id}/remove/", {"name": "Year 3"})
    assert (Student.objects.count(), Question.objects.get(pk=question.pk).own_keys) == (0, ["rabbit"])


def test_a_teacher_deletes_a_child_in_their_own_classes_and_an_admin_in_all(works, teacher, web):
    okoye = classroom.make_teacher("okoye")
    robins = classroom.make_class(okoye, [], "Robins")
    hers, bens = (move_student(teacher, each.student, robins) for each in works)
    browser = classroom.signed_in(okoye)
    assert "1 class that you do not teach" in browser.get(f"/students/{hers.pk}/remove/").text
    assert "Year 3" not in unzipped(browser, hers)["data.json"].decode()
    delete(browser, hers)
    delete(web, bens, "Ben Okri")
    assert list(Student.objects.all()) == [works[0].student]


def unzipped(browser, student):
    sent = browser.get(f"/students/{student.pk}/everything.zip")
    with zipfile.ZipFile(io.BytesIO(sent.getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.usefixtures("term")
def test_an_export_has_all_of_one_childs_work_and_nothing_of_anothers(works, web):
    hers = works[0]
    Work.objects.filter(pk=hers.pk).update(comment="<b>Lovely</b>")
    files = unzipped(web, hers.student)
    [record] = json.loads(files["data.json"])["classes"]
    test, retest = record["work"]
    assert (record["student_id"], test["points"], retest["handed_in"]) == ("S-90417", 2, False)
    assert [each["confirmed_by_teacher"] for each in test["answers"]] == [None, "rabbbit", None]
    assert "rabbit" in record["practice"][0]["words"]
    assert files[test["pages"][0]] == hers.pages.get(state="marked").picture.read()

    page = files["Open this.html"].decode()
    assert "&lt;b&gt;Lovely" in page
    assert set(re.findall(r'(?:src|href)="(.*?)"', page)) == set(files) - {"Open this.html", "data.json"}
    assert len(files) == 6
    words = page + files["data.json"].decode()
    assert not any(secret in words for secret in ("Ben", hers.student.card.code, hers.student.card.token))


@pytest.mark.usefixtures("term")
@pytest.mark.parametrize("state", [Page.State.SECOND, Page.State.SET_ASIDE])
def test_an_export_leaves_out_photos_that_may_be_another_childs(works, web, state):
    hers, his = works[:2]
    hers.pages.exclude(state="marked").delete()
    assert his.pages.filter(state="marked").update(work=hers, state=state)
    assert [name for name in unzipped(web, hers.student) if "page-" in name][1:] == []
