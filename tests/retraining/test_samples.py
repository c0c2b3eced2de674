from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from gradebook.intake.lines import mend_match
from gradebook.marking.decisions import undo
from gradebook.privacy.deleting import delete_student
from gradebook.retraining.labels import text_of
from gradebook.retraining.models import Crop, Writer
from gradebook.retraining.samples import Stock, forget_unlabelled, samples, stock
from gradebook.retraining.serving import image_of, shared_reader
from gradebook.roster.moving import move_student
from recognition.training.corpus import load_corpus
from tests.classroom import answers_of, give, hand_in, make_class, make_teacher, say, signed_in, type_in, upload
from tests.gradebook.test_any_paper import NUMBERED, book
from tests.gradebook.test_any_paper import WORDS as BOOK_WORDS
from tests.retraining.school import NAMES, mark_all_right, write

WORDS = ["knee", "rabbit", "friend"]


def labels():
    return list(samples().values_list("label", flat=True))


def read_again():
    return [text_of(reading) for reading in shared_reader().read([image_of(crop) for crop in Crop.objects.all()])]


def test_a_sample_is_the_very_crop_that_the_reader_saw(work):
    *_, misspelt = hand_in(work, ["knee", "", "freind"])
    say(misspelt, "text", "freind")
    [sample] = samples()
    assert sample.label == "freind"
    assert shared_reader().read([image_of(sample)])[0].to_bytes() == bytes(misspelt.ink.reading)


@pytest.mark.parametrize("action", ["accept", "points", "wrong", "illegible", "blank", "reset"])
def test_only_saying_what_is_written_makes_a_sample(work, action):
    *_, misspelt = write(work, ["knee", "rabbit", "freind"])
    say(misspelt, action)
    assert Crop.objects.count() == 3
    assert labels() == []


def test_a_label_follows_the_teachers_last_word(work, teacher):
    _, rabbit, _ = write(work, ["knee", "Rabbit", "friend"])
    say(rabbit, "right")
    assert labels() == ["Rabbit"]
    say(rabbit, "accept")
    assert labels() == ["Rabbit"]
    changes = say(rabbit, "wrong").changes
    assert labels() == []
    undo(teacher, [change.pk for change in changes])
    assert labels() == ["Rabbit"]


def test_text_typed_before_the_photo_came_labels_nothing(work):
    type_in(work, WORDS)
    write(work, ["nee", "rabit", "frend"])
    assert labels() == []


def test_a_crop_that_may_not_show_the_whole_answer_is_no_sample(work):
    mark_all_right(write(work, WORDS, doubtful=True))
    assert labels() == []


def test_a_new_photo_replaces_the_crops_of_unchecked_answers_only(work):
    say(write(work, WORDS)[0], "right")
    write(work, ["nee", "rabit", "frend"])
    assert read_again() == ["knee", "rabit", "frend"]


def test_each_line_of_a_sentence_is_a_sample(school_class):
    work = give(school_class, "The cat sat on the mat.", kind="sentence").works.first()
    mark_all_right(write(work, ["The cat sat\non the mat"]))
    assert labels() == ["The cat sat", "on the mat"]


def test_a_books_sample_leaves_out_the_questions_number(teacher):
    give(make_class(teacher, ["Amara", "Martha"]), "\n".join(BOOK_WORDS))
    [page] = upload(teacher, book("Name: Amara", "", *NUMBERED))
    mark_all_right(answers_of(page.work))
    assert labels() == read_again() == BOOK_WORDS

    # Lines that the teacher points to were cut for other questions.
    first, second, *_ = page.scan["match"].items()
    mend_match(teacher, page, {int(first[0]): second[1], int(second[0]): first[1]})
    assert labels() == read_again() == BOOK_WORDS[2:]


def test_each_word_of_a_dictation_is_cut_out_as_its_own_sample(teacher):
    passage = "the rabbit hid behind the garden shed"
    give(make_class(teacher, ["Amara", "Martha"]), passage, kind="dictation")
    [page] = upload(teacher, book("Name: Amara", "", "the rabbit hid behind", "the garden shed"))
    mark_all_right(answers_of(page.work))
    assert labels() == read_again() == passage.split()


def test_one_student_in_five_is_held_out_for_good_even_after_a_move(teacher):
    works = list(give(make_class(teacher, NAMES)).works.all())
    for work in works:
        mark_all_right(write(work, WORDS))
    assert [writer.student.name for writer in Writer.objects.filter(held_out=True)] == ["Ben", "Gus"]
    assert stock() == Stock(to_train=15, held_out=6, held_out_students=2)

    move_student(teacher, works[1].student, year_4 := make_class(teacher, [], "Year 4"))
    mark_all_right(write(give(year_4).works.get(), WORDS))
    assert stock()[:2] == (15, 9)


def test_deleting_a_student_removes_their_samples(work, teacher):
    mark_all_right(write(work, WORDS))
    delete_student(teacher, work.student)
    assert not Crop.objects.exists()


def test_a_teacher_can_leave_out_a_student_or_the_class_and_nobody_else_can(assignment, school_class):
    ada, ben, _ = assignment.works.all()
    mark_all_right(write(ada, WORDS))
    mark_all_right(write(ben, ["Knee", "Rabbit", "Friend"]))
    colleague, address = make_teacher("okafor"), reverse("leave-out", args=[school_class.pk])
    assert signed_in(colleague).post(address, {"whole_class": "on"}).status_code == 404

    school_class.teachers.add(colleague)
    signed_in(colleague).post(address, {"student": [ben.student_id]})
    assert labels() == WORDS
    signed_in(colleague).post(address, {"whole_class": "on"})
    assert labels() == []
    signed_in(colleague).post(address)
    assert len(labels()) == 6


def test_a_student_who_is_left_out_stays_so_after_a_move(work, web, teacher):
    web.post(reverse("leave-out", args=[work.student.school_class_id]), {"whole_class": "on"})
    move_student(teacher, work.student, year_4 := make_class(teacher, [], "Year 4"))
    mark_all_right(write(give(year_4).works.get(), WORDS))
    assert labels() == []


def test_the_admin_sees_a_misspelling_labelled_with_the_key_first_and_can_mend_it(work, web):
    answers = write(work, ["knee", "rabit", "friend"])
    mark_all_right(answers)
    first, *_ = web.get(reverse("reader-samples")).context["page"]
    assert first.answer == answers[1]

    def send(**fields):
        return web.post(reverse("reader-mend", args=[first.pk]), fields, headers={"HX-Request": "true"}).text

    assert "The reader has no 兔" in send(label="兔")
    assert "Type what is written" in send(label=" ")
    send(label="rabit")
    assert labels() == ["knee", "rabit", "friend"]
    assert work.answers.get(pk=answers[1].pk).outcome == "right"
    send(excluded="yes")
    assert labels() == ["knee", "friend"]


def test_confident_readings_become_samples_only_when_confirmed(work, web):
    _, _, friend = write(work, ["knee", "rabit", "friend"])
    offered = {text: crop.pk for crop, text in web.get(reverse("reader-confirm")).context["offered"]}
    assert list(offered) == ["knee", "rabit", "friend"]
    assert labels() == []

    say(friend, "wrong")
    web.post(reverse("reader-confirm"), {"shown": offered.values(), "right": [offered["rabit"], offered["friend"]]})
    assert labels() == ["rabit"]
    assert web.get(reverse("reader-confirm")).context["offered"] == []


def test_exported_samples_load_as_a_corpus_that_keeps_the_held_out_apart(assignment, web, tmp_path):
    ada, ben, _ = assignment.works.all()
    mark_all_right(write(ada, WORDS))
    say(write(ben, WORDS)[0], "text", "=nee")
    (path := tmp_path / "samples.parquet").write_bytes(web.get(reverse("reader-export-samples")).getvalue())
    train, [dev] = load_corpus(path, "train"), load_corpus(path, "dev")
    assert [sample.text for sample in train] == WORDS
    assert (train[0].image == image_of(samples().first())).all()
    assert (dev.text, dev.writer) == ("=nee", f"student-{ben.student_id}")


def test_crops_that_nobody_verified_are_forgotten_after_a_term(work):
    say(write(work, WORDS)[0], "right")
    forget_unlabelled()
    assert Crop.objects.count() == 3
    Crop.objects.update(cut=timezone.now() - timedelta(days=121))
    forget_unlabelled()
    assert [crop.label for crop in Crop.objects.all()] == ["knee"]


def test_a_child_who_has_moved_is_one_writer_and_not_two(work, web, teacher):
    Writer.objects.create(student=work.student, held_out=True)
    mark_all_right(write(work, WORDS))
    move_student(teacher, work.student, year_4 := make_class(teacher, [], "Year 4"))
    mark_all_right(write(give(year_4).works.get(), WORDS))
    assert stock() == Stock(to_train=0, held_out=6, held_out_students=1)
