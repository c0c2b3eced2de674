from gradebook.marking.marks import remark
from gradebook.models import Ink
from tests.api.calling import problems
from tests.classroom import hand_in, say, type_in


def seen(*answers):
    return [{"id": each.pk, "version": each.version} for each in answers]


def test_a_doubtful_answer_leaves_the_queue_once_it_is_read_out(api, work):
    Ink.objects.filter(answer=hand_in(work, ["knee", "rabbit", "friend"])[1]).update(doubtful=True)
    work.answers.update(spot_check=False)
    remark(work.assignment.works.all())
    queue = f"answers?assignment={work.assignment_id}&queue=marks"
    [doubtful] = api.all(queue)
    assert (doubtful["number"], api.get(f"works/{work.pk}")["provisional"]) == (2, True)
    told = {"action": "text", "text": "rabit", "answers": [{"id": doubtful["id"], "version": doubtful["version"]}]}
    [after] = api.post("corrections", told)["answers"]
    assert (after["read_text"], after["text"], after["outcome"]) == (doubtful["read_text"], "rabit", "wrong")
    assert (api.all(queue), api.get(f"works/{work.pk}")["provisional"]) == ([], False)
    assert "queue" in problems(api.get("answers?queue=marks", 400))


def test_nothing_is_corrected_if_a_colleague_got_to_one_answer_first(api, outsider, assignment):
    assignment.school_class.teachers.add(outsider.teacher)
    adas, bens = (type_in(work, ["knee", "rabit", "friend"])[1] for work in assignment.works.all()[:2])
    stale = {"action": "accept-all", "text": "rabit", "answers": seen(adas, bens)}
    [theirs] = say(bens, "illegible", teacher=outsider.teacher).changes

    assert "Ben, question 2: outsider marked it illegible" in problems(api.post("corrections", stale, 409))[None]
    assert api.get(f"answers/{adas.pk}")["outcome"] == "wrong"
    assert api.get(f"worksheets/{assignment.worksheet_id}")["questions"][1]["keys"] == ["rabbit"]
    assert "Only outsider" in problems(api.post(f"corrections/{theirs.pk}/undo", status=409))[None]


def test_a_spelling_accepted_for_everyone_can_be_undone(api, assignment):
    adas, bens = (type_in(work, ["knee", "rabit", "friend"])[1] for work in assignment.works.all()[:2])
    [made] = api.post("corrections", {"action": "accept-all", "text": "rabit", "answers": seen(adas)})["corrections"]
    assert (made["teacher"], made["added_key"]) == ("rivera", "rabit")
    assert api.get(f"answers/{bens.pk}")["outcome"] == "right"
    api.post(f"corrections/{made['id']}/undo")
    assert api.get(f"answers/{bens.pk}")["outcome"] == "wrong"
    assert [each["action"] for each in api.all(f"corrections?answer={adas.pk}")] == ["text", "accept-all", "undo"]


def test_a_first_mark_never_overwrites_another(api, work):
    mark = {"work": work.pk, "question": work.questions()[0].pk, "action": "points"}
    assert (
        "most for this question is 1" in problems(api.post("corrections/first-mark", mark | {"points": 2}, 400))[None]
    )
    assert not work.answers.exists()
    [answer] = api.post("corrections/first-mark", mark | {"points": 0.5})["answers"]
    api.post("corrections/first-mark", mark | {"points": 1}, 409)
    assert api.get(f"answers/{answer['id']}")["points"] == 0.5
    assert "typed in" in problems(api.get(f"answers/{answer['id']}/handwriting.jpg", 404))[None]


def test_the_heatmaps_count_only_what_is_known(api, assignment):
    ada, ben, cy = assignment.works.all()
    type_in(ada, ["nee", "raddit", "friend"])
    type_in(ben, ["nee", "rabbit", "friend"])
    say(type_in(cy, ["knee", "rabbit", "friend"])[2], "illegible")
    test, term = f"assignments/{assignment.pk}/heatmaps", f"classes/{assignment.school_class_id}/heatmaps"

    grid = api.get(f"{test}/questions")
    assert [(each["errors"], each["chances"]) for each in grid["questions"]] == [(2, 3), (1, 3), (1, 3)]
    assert [each["outcome"] for each in grid["cells"] if each["student"] == ben.student_id] == [
        "wrong",
        "right",
        "right",
    ]
    words = api.get(f"{test}/words")
    knee = words["words"][0]
    assert (words["left_out"], knee["misspellings"]) == (1, {"nee": 2})
    assert [(each["letter"], each["errors"]) for each in knee["letters"]] == [("k", 2), ("n", 0), ("e", 0), ("e", 0)]

    patterns = api.get(f"{term}/patterns")
    commonest = patterns["patterns"][0]
    assert (commonest["errors"], patterns["language"], patterns["since"]) == (2, "en", "2026-06-27")
    assert [each["errors"] for each in patterns["cells"] if each["pattern"] == commonest["pattern"]] == [1, 1, 0]
    swaps = {(each["expected"], each["written"]): each["chances"] for each in api.get(f"{term}/letters")["cells"]}
    assert swaps == {("k", ""): 3, ("b", "d"): 6}
    assert api.get(f"{term}/letters?since=2026-09-19")["cells"] == []
    assert "after the last" in problems(api.get(f"{term}/letters?since=2026-02-01&until=2026-01-01", 400))[None]
