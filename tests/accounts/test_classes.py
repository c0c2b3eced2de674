import pytest
from django.test import Client

from gradebook.accounts.staff import hand_over
from gradebook.feedback.cards import card_for
from gradebook.intake.owners import open_works
from gradebook.models import Assignment, Student
from gradebook.privacy.models import Entry
from gradebook.retraining.models import LeftOut, Writer
from gradebook.roster import enrolling, moving
from tests import classroom


def with_card(card):
    tablet = Client()
    tablet.post("/me/sign-in/", {"token": card.token})
    return tablet


def move(browser, student, to):
    chosen = {"students": [student.pk], "to": to.pk}
    return browser.post(f"/classes/{student.school_class_id}/move/", chosen, follow=True)


@pytest.fixture
def okoye(teacher):
    return classroom.make_teacher("okoye")


@pytest.fixture
def robins(okoye):
    return classroom.make_class(okoye, ["Ada", "Dev"], "Robins")


def test_a_co_teacher_sees_the_class_until_they_are_removed_and_the_last_one_stays(robins, okoye):
    singh, owner = classroom.make_teacher("singh"), classroom.signed_in(okoye)
    colleague, address = classroom.signed_in(singh), robins.get_absolute_url()
    owner.post(f"{address}teachers/", {"teacher": singh.pk})
    assert colleague.get(address).status_code == 200
    owner.post(f"{address}teachers/{singh.pk}/remove/")
    assert colleague.get(address).status_code == 404
    assert "A class needs a teacher" in owner.post(f"{address}teachers/{okoye.pk}/remove/", follow=True).text


def test_a_child_who_moves_keeps_card_and_work_and_each_teacher_sees_only_their_own_part(work, web, robins, okoye):
    classroom.type_in(work, ["nee", "rabbit", "friend"])
    card = card_for(work.student)
    move(web, work.student, robins)
    moved = robins.students.get(first_id=work.student_id)
    later = classroom.give(robins, "zebra", title="Animals").works.get(student=moved)
    classroom.type_in(later, ["zebbra"])
    Assignment.objects.update(released=True)

    assert str(moved) == "Ada (2)"
    assert all(title in with_card(card).get("/me/").text for title in ("Spellings", "Animals"))
    for browser, own, other in ((web, work, later), (classroom.signed_in(okoye), later, work)):
        profile = browser.get(own.student.get_absolute_url()).text
        assert (str(own.assignment) in profile, str(other.assignment) in profile) == (True, False)
        assert "See their work in" not in profile
        assert browser.get(other.get_absolute_url()).status_code == 404
        for end in ("", "patterns/", "letters/", "practice/", "cards/", "reports.pdf"):
            assert browser.get(own.assignment.school_class.get_absolute_url() + end).status_code == 200
    assert [each.student.name for each in classroom.give(work.student.school_class).works.all()] == ["Ben", "Cy"]


def test_a_teacher_of_both_classes_is_led_to_the_earlier_work(work, web, teacher):
    moved = moving.move_student(teacher, work.student, classroom.make_class(teacher, [], "Year 4"))
    assert "See their work in Year 3" in web.get(moved.get_absolute_url()).text


def test_a_child_who_moves_back_has_their_old_record_again(work, teacher, school_class, robins):
    away = moving.move_student(teacher, work.student, robins)
    assert moving.move_student(teacher, away, school_class) == work.student
    assert list(away.records().order_by("pk").values_list("has_left", flat=True)) == [False, True]


def test_a_child_stays_out_of_training_and_on_the_same_side_of_the_test(work, teacher, school_class, robins):
    LeftOut.objects.create(school_class=school_class)
    Writer.objects.create(student=work.student, held_out=True)
    moved = moving.move_student(teacher, work.student, robins)
    assert LeftOut.objects.filter(student=moved).exists()
    assert moved.writer.held_out


def test_a_teacher_cannot_move_a_child_into_or_out_of_someone_elses_class(work, school_class, robins, okoye):
    browser, own = classroom.signed_in(okoye), classroom.make_class(okoye, [], "Wrens")
    move(browser, robins.students.first(), school_class)
    browser.post(f"/classes/{robins.pk}/move/", {"students": [work.student_id], "to": own.pk})
    assert not Student.objects.filter(has_left=True).exists()


def test_nobody_moves_if_they_do_not_all_fit(web, school_class, robins, monkeypatch):
    monkeypatch.setattr(enrolling, "MAX_STUDENTS", 4)
    everyone = {"students": [each.pk for each in school_class.students.all()], "to": robins.pk}
    assert "at most 4 students" in web.post(f"/classes/{school_class.pk}/move/", everyone).text
    assert (school_class.current_students().count(), robins.students.count()) == (3, 2)


def test_an_archived_class_leaves_the_lists_and_its_cards_stop_until_it_is_brought_back(work, web, teacher):
    school_class, card = work.student.school_class, card_for(work.student)

    def in_use():
        listed = ["Year 3" in web.get(address).text for address in ("/", "/worksheets/new/")]
        return {*listed, bool(open_works(teacher)), with_card(card).get("/me/").status_code == 200}

    tablet = with_card(card)
    web.post("/archive/", {"classes": [school_class.pk]})
    assert in_use() == {False}
    assert tablet.get("/me/").status_code == 302
    assert "This class is archived" in web.get(school_class.get_absolute_url()).text
    web.post("/archive/", {"classes": [school_class.pk], "bring-back": ""})
    assert in_use() == {True}


def test_only_an_admin_archives_other_teachers_classes(web, school_class, robins, okoye):
    classroom.signed_in(okoye).post("/archive/?school", {"classes": [school_class.pk]})
    web.post("/archive/?school", {"classes": [robins.pk]})
    for each in (school_class, robins):
        each.refresh_from_db()
    assert (bool(school_class.archived), bool(robins.archived)) == (False, True)


def test_a_child_who_has_moved_on_cannot_be_ticked_back_into_their_old_class(work, web, teacher, robins):
    moving.move_student(teacher, work.student, robins)
    assert "in another class now" in web.post(f"/students/{work.student_id}/edit/", {"name": "Ada"}).text
    assert work.student.school_class.current_students().count() == 2


def test_a_child_is_not_moved_into_a_class_whose_roster_has_them_already(work, web, robins):
    Student.objects.filter(name="Ada").update(school_id="S-1")
    assert "both have the ID S-1" in move(web, work.student, robins).text
    assert robins.students.count() == 2


def test_nobody_comes_back_to_a_full_class(work, web, monkeypatch):
    Student.objects.filter(pk=work.student_id).update(has_left=True)
    monkeypatch.setattr(enrolling, "MAX_STUDENTS", 2)
    assert "at most 2 students" in web.post(f"/students/{work.student_id}/edit/", {"name": "Ada"}).text


def test_saving_the_old_classs_choices_again_does_not_put_a_moved_child_back_into_training(work, web, teacher, robins):
    address = f"/classes/{work.student.school_class_id}/training/"
    web.post(address, {"whole_class": "on"})
    moved = moving.move_student(teacher, work.student, robins)
    web.post(address, {"whole_class": "on"})
    assert LeftOut.objects.filter(student=moved).exists()


def test_two_long_usernames_fit_the_audit_log(teacher):
    leaver, successor = (classroom.make_teacher(letter * 150) for letter in "ab")
    classroom.make_class(leaver)
    hand_over(teacher, leaver, successor)
    Entry.objects.get().clean_fields()


def test_a_sheet_that_comes_in_after_a_move_and_the_years_end_is_marked_in_its_own_class(work, teacher, robins):
    [photo] = classroom.photos(work, ["knee", "rabbit", "friend"])
    moving.move_student(teacher, work.student, robins)
    moving.set_archived(teacher, work.student.school_class, True)
    [page] = classroom.upload(teacher, photo)
    assert (page.work, page.work.points) == (work, 3)
