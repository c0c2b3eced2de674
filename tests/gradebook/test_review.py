import random

import pytest

from gradebook.marking import queue, recording
from gradebook.models import Answer
from tests.classroom import answers_of, hand_in, make_teacher, say, signed_in, type_in


@pytest.fixture
def doubts(assignment, monkeypatch):
    """Ada and Ben wrote rabit and Cy rabet, on crops that need a person's eye."""
    monkeypatch.setattr(recording, "MOST_SPOT_CHECKED", 0)
    for work, word in zip(assignment.works.all(), ["rabit", "rabit", "rabet"], strict=True):
        answer = hand_in(work, ["knee", word, "friend"])[1]
        answer.ink.doubtful = True
        answer.ink.save()
        say(answer, "reset")
    return queue.groups(assignment, letters=False)


def settle(web, assignment, group, action, text=""):
    answers = [f"{item['id']}:{item['version']}" for item in group["items"]]
    data = {"action": action, "text": text, "answer": answers}
    return web.post(f"/assignments/{assignment.pk}/review/settle/", data).json()


def undo(web, assignment, reply):
    return web.post(f"/assignments/{assignment.pk}/review/undo/", {"change": reply["changes"]}).json()


def second_answers(assignment):
    return [answers_of(work)[1].outcome for work in assignment.works.all()]


def test_like_readings_are_settled_together_and_undone_together(assignment, doubts, web):
    assert [[item["student"] for item in group["items"]] for group in doubts] == [["Ada", "Ben"], ["Cy"]]
    reply = settle(web, assignment, doubts[0], "text", "rabit")
    assert second_answers(assignment) == ["wrong", "wrong", "review"]
    assert reply["waiting"] == [doubts[1]["items"][0]["id"]]
    undo(web, assignment, reply)
    assert second_answers(assignment) == ["review"] * 3
    assert [work.to_check for work in assignment.works.all()] == [1, 1, 1]


def test_two_teachers_reviewing_at_once_lose_nothing(assignment, doubts, web):
    colleague = make_teacher("okoye")
    assignment.school_class.teachers.add(colleague)
    theirs = settle(signed_in(colleague), assignment, {"items": doubts[0]["items"][:1]}, "right")
    reply = settle(web, assignment, doubts[0], "wrong")
    assert reply["problems"] == ["Ada, question 2: okoye marked it right first, so it was left as it is."]
    undo(web, assignment, theirs)
    assert second_answers(assignment) == ["right", "wrong", "review"]


def test_undo_leaves_alone_what_has_changed_since(assignment, doubts, web):
    reply = settle(web, assignment, doubts[1], "wrong")
    say(Answer.objects.get(pk=doubts[1]["items"][0]["id"]), "right")
    assert len(undo(web, assignment, reply)["problems"]) == 1
    assert second_answers(assignment)[2] == "right"


def test_accepting_a_spelling_for_everyone_adds_it_to_the_key_until_undone(assignment, web):
    ada, ben, _ = assignment.works.all()
    answer = hand_in(ada, ["knee", "rabit", "friend"])[1]
    hand_in(ben, ["knee", "rabit", "friend"])
    group = {"items": [{"id": answer.pk, "version": answer.version}]}
    assert "can't read “ж”" in settle(web, assignment, group, "accept-all", "rжbit")["problems"][0]
    reply = settle(web, assignment, group, "accept-all", "rabit")
    assert (reply["keys"][str(answer.question_id)], answers_of(ben)[1].outcome, ben.points) == (
        ["rabbit", "rabit"],
        "right",
        3,
    )
    assert undo(web, assignment, reply)["keys"][str(answer.question_id)] == ["rabbit"]
    assert (answers_of(ada)[1].outcome, answers_of(ben)[1].outcome) == ("wrong", "wrong")


def test_spot_checks_join_the_queue_and_give_the_real_rate_of_wrong_marks(assignment, work, web, monkeypatch):
    monkeypatch.setattr(random, "random", lambda: 0)
    first, second, doubtful = hand_in(work, ["knee", "rabit", "~friend"])
    assert (len(queue.groups(assignment, letters=False)), work.to_check) == (3, 1)
    say(first, "wrong")
    say(second, "wrong")
    say(doubtful, "right")
    assert "checked 2 of those, and changed 1." in web.get(f"/assignments/{assignment.pk}/review/summary/").text


def test_wrong_answers_with_unknown_letters_have_a_queue_of_their_own(assignment, doubts, web):
    settle(web, assignment, doubts[1], "wrong")
    [group] = queue.groups(assignment, letters=True)
    assert group["items"][0]["options"][0] == "rabet"
    settle(web, assignment, group, "text", "rabet")
    assert queue.groups(assignment, letters=True) == []


def test_changes_to_several_questions_are_undone_together_each_in_its_own_key(assignment, web):
    ada, ben, _ = assignment.works.all()
    answers = type_in(ada, ["nee", "rabit", "frend"])
    type_in(ben, ["nee", "rabit", "frend"])
    made = [say(answers[0], "right"), say(answers[1], "accept-all", "rabit"), say(answers[2], "accept-all", "frend")]
    made.append(say(answers[0], "blank"))
    reply = undo(web, assignment, {"changes": [each.changes[0].pk for each in made]})
    assert (reply["problems"], [*reply["keys"].values()]) == ([], [["knee"], ["rabbit"], ["friend"]])
    for work in (ada, ben):
        assert ([answer.text for answer in answers_of(work)], work.points) == (["nee", "rabit", "frend"], 0)
