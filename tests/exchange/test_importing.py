import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from gradebook.exchange.importing import apply
from gradebook.exchange.matching import Change, plan, updates
from gradebook.exchange.rosters import one_class, read_roster
from gradebook.models import SchoolClass, Student
from gradebook.privacy.models import Entry
from gradebook.roster.names import Listed
from tests.classroom import make_class, make_teacher, sign_in_browser, signed_in
from tests.exchange import files


def bring_in(school_class, text):
    """Takes what the preview ticks."""
    planned = plan(one_class(read_roster(None, text)), school_class.students.all())
    apply(school_class.teachers.get(), school_class, [change for change in planned.changes if change.sure])
    return planned


def register(school_class):
    return [(str(each), each.school_id) for each in school_class.students.order_by("pk")]


def test_rosters_from_five_programs_make_one_class_and_fill_in_its_ids(teacher):
    school_class = make_class(teacher, ["Zoe O'Hara", "José Núñez"])
    for text in (files.CLASSROOM, files.CANVAS, files.EXCEL, files.MOODLE, files.USERS):
        bring_in(school_class, text)
    assert list(school_class.students.values_list("name", "school_id", "email", "canvas_id")) == [
        ("José Núñez", "012", "jose@example.org", "5502"),
        ("Zoe O'Hara", "007", "zoe@example.org", "5501"),
    ]
    assert Entry.objects.order_by("pk").last().action == "imported a roster (nothing changed) into"


@pytest.mark.parametrize(
    ("before", "again", "after"),
    [
        ("Ada Lee,7,", "Ada Okafor,7,", [("Ada Okafor", "7")]),
        ("Ada Lee,,a@b.org", "Ada Okafor,7,A@B.org", [("Ada Okafor", "7")]),
        ("Ada Lee,007,", "Lee ADA,7,", [("Ada Lee", "007")]),
        ("Ada Lee,7,", "Ada Lee,,", [("Ada Lee", "7")]),
        ("Ada,7,\nBen,8,", "Ben,8,", [("Ada", "7"), ("Ben", "8")]),
        ("Ada,7,\nBen,8,", "Ben,B2,\nAda,A1,", [("Ada", "A1"), ("Ben", "B2")]),
        ("Sam,7,", "Sam,8,", [("Sam", "7"), ("Sam (2)", "8")]),
        ("Sam,7,\nSam,8,", "Sam,9,\nSam Lee,8,\nSam,7,", [("Sam", "7"), ("Sam Lee", "8"), ("Sam (2)", "9")]),
        ("Sam,,\nSam,,", "Sam,,\nSam,,\nSam,,", [("Sam", ""), ("Sam (2)", ""), ("Sam (3)", "")]),
        ("Ada,,p@b.org\nBen,,p@b.org", "Ben,8,p@b.org\nAda,7,p@b.org", [("Ada", "7"), ("Ben", "8")]),
    ],
    ids=[
        *("renamed, by ID", "renamed, by address", "zeros lost", "ID kept", "missing child kept", "renumbered"),
        *("a new namesake", "namesakes by ID", "namesakes by count", "twins with one address"),
    ],
)
def test_importing_again_updates_and_does_not_duplicate(teacher, before, again, after):
    school_class = make_class(teacher, [])
    for text in (before, again, again):
        bring_in(school_class, f"Name,Student ID,Email\n{text}")
    assert register(school_class) == after


@pytest.mark.parametrize(
    ("before", "again", "note"),
    [
        ("Ada Lee,7,", "Ben Okafor,7,", "Has the ID of Ada Lee"),
        ("Ada Lee,7,\nBen Lee,8,", "Ben Lee,7,\nAda Lee,8,", "Has the ID of Ada Lee"),
        ("Ada Lee,,p@b.org", "Ben Lee,,p@b.org", "Has the e-mail of Ada Lee"),
        ("Sam,,\nSam,,", "Sam,7,\nSam,8,", "Say which student"),
        ("Sam,,", "Sam,7,\nSam,8,", "Say which student"),
    ],
)
def test_nothing_that_could_swap_two_childrens_marks_is_done_unasked(teacher, before, again, note):
    school_class = make_class(teacher, [])
    bring_in(school_class, f"Name,Student ID,Email\n{before}")
    kept = register(school_class)
    assert note in bring_in(school_class, f"Name,Student ID,Email\n{again}").changes[0].note
    assert register(school_class) == kept


def test_a_child_who_left_comes_back_only_when_ticked_and_never_from_another_class(teacher, school_class):
    ada = school_class.students.filter(name="Ada")
    ada.update(has_left=True)
    [change] = bring_in(school_class, "Ada").changes
    assert ada.get().has_left
    apply(teacher, school_class, [change])
    assert not ada.get().has_left
    ada.update(has_left=True, first_id=1)
    make_class(teacher, ["Ada"], "Year 4").students.update(first_id=1)
    with pytest.raises(ValidationError, match="in another class"):
        apply(teacher, school_class, [change])


def test_a_refused_import_changes_nothing(teacher, school_class):
    rename = Change(Listed("Adaeze"), school_class.students.first())
    for others, cause in [([Change(Listed("Sam"))] * 498, "at most 500"), ([rename], "Ada is chosen more than once")]:
        with pytest.raises(ValidationError, match=cause):
            apply(teacher, school_class, [rename, *others])
    assert register(school_class) == [("Ada", ""), ("Ben", ""), ("Cy", "")]


@given(
    st.lists(st.tuples(st.sampled_from(["Ada", "Sam Lee", "Lee Sam", "Zoë", "Zoe"]), st.booleans()), max_size=8),
    st.randoms(),
)
def test_a_roster_in_any_order_matches_the_class_that_it_made(children, random):
    listed = [Listed(name, str(at) if has_id else "") for at, (name, has_id) in enumerate(children)]
    students = [Student(pk=at + 1, name=each.name, school_id=each.school_id) for at, each in enumerate(listed)]
    random.shuffle(listed)
    changes, absent = plan(listed, students)
    assert (absent, {change.student for change in changes}) == ([], set(students))
    for each, change in zip(listed, changes, strict=True):
        assert (change.sure, change.student.name, updates(each, change.student)) == (True, each.name, {})


def test_a_preview_cannot_be_sent_twice_or_reach_another_class(school_class, web):
    address, outsider = f"/classes/{school_class.pk}/add/", make_teacher("outsider")
    sent = {"confirmed": "", "size": 3, "form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1}
    sent |= {"form-0-add": "on", "form-0-name": "Dee"}
    theirs = make_class(outsider, ["Eve"]).students.get()
    assert signed_in(outsider).post(address, sent).status_code == 404
    for extra in ({"form-0-student": theirs.pk}, {"leaving": theirs.pk}):
        assert "has changed" in web.post(address, sent | extra).text
    assert web.post(address, sent).status_code == 302
    assert "has changed" in web.post(address, sent).text
    assert [each.name for each in Student.objects.filter(has_left=False)] == ["Ada", "Ben", "Cy", "Dee", "Eve"]


def test_two_classmates_cannot_be_given_one_id_by_hand(school_class, web):
    ada, ben, _ = school_class.students.all()
    assert web.post(f"/students/{ada.pk}/edit/", {"name": "Ada", "school_id": "7"}).status_code == 302
    assert "Ada has this ID" in web.post(f"/students/{ben.pk}/edit/", {"name": "Ben", "school_id": "7"}).text


def test_a_teacher_picks_a_class_from_a_zip_and_later_brings_it_up_to_date(page, live_server, teacher):
    sign_in_browser(page, live_server, teacher)
    page.goto(f"{live_server.url}/classes/new/")
    page.get_by_label("Class name").fill("Year 3")
    zip_file = {"name": "school.zip", "mimeType": "application/zip", "buffer": files.oneroster()}
    page.get_by_label("Or choose a file").set_input_files(zip_file)
    page.get_by_role("button", name="Check the names").click()
    page.get_by_label("Which is yours?").select_option(label="English (3A) (2)")
    page.get_by_role("button", name="Check the names").click()
    page.get_by_role("button", name="Make the class").click()
    page.wait_for_url("**/worksheets/new/?classes=*")
    school_class = SchoolClass.objects.get()
    assert register(school_class) == [("Zoë O'Hara", "007"), ("José Núñez", "012")]

    page.goto(f"{live_server.url}/classes/{school_class.pk}/add/")
    page.get_by_label("Students' names").fill("Pepe Núñez\nAda")
    page.get_by_role("button", name="Check the names").click()
    page.get_by_label("Who student 1 is").select_option(label="The same child as José Núñez")
    page.get_by_text("2 of the class are not in this list").click()
    for name in ("Zoë O'Hara", "José Núñez"):
        page.get_by_role("checkbox", name=name).check()
    page.get_by_role("button", name="Update the class").click()
    page.get_by_text("José Núñez is chosen more than once").wait_for()
    page.get_by_role("checkbox", name="José Núñez").uncheck()
    page.get_by_role("button", name="Update the class").click()
    page.get_by_text("1 added, 1 updated, 1 marked as left").wait_for()
    assert register(school_class) == [("Zoë O'Hara", "007"), ("Pepe Núñez", "012"), ("Ada", "")]
    assert [each.name for each in school_class.current_students()] == ["Ada", "Pepe Núñez"]
