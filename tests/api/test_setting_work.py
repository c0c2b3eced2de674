import pypdfium2

from tests.api.calling import problems
from tests.classroom import give, make_class, type_in
from worksheets.models import Worksheet


def text_of(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


def keys_of(worksheet):
    return [each["keys"] for each in worksheet["questions"]]


def test_typed_words_and_listed_questions_make_the_same_worksheet(api):
    typed = api.post("worksheets", {"title": "Week 1", "words": "grey / gray\n6 x 7 = 42 (2 points)"})
    questions = [{"keys": ["grey", "gray"]}, {"keys": ["42"], "prompt": "6 x 7", "kind": "number", "points": 2}]
    listed = api.post("worksheets", {"title": "Week 1", "questions": questions})
    assert [each | {"id": 0} for each in typed["questions"]] == [each | {"id": 0} for each in listed["questions"]]
    assert (keys_of(listed), listed["accents_count"]) == ([["grey", "gray"], ["42"]], True)
    assert keys_of(api.post(f"worksheets/{listed['id']}/copy")) == keys_of(listed)
    assert "42" in text_of(api.get(f"worksheets/{listed['id']}/answers.pdf"))[0]
    api.delete(f"worksheets/{listed['id']}")


def test_a_key_that_cannot_be_marked_is_refused_and_nothing_is_kept(api):
    for body, field, cause in [
        ({"questions": [{"keys": ["knee"]}, {"keys": ["?"]}]}, "questions.1.keys", "nothing in it to mark"),
        ({"questions": [{"keys": ["knee"]}, {}]}, "questions.1.keys", "required"),
        ({"questions": [{"keys": ["knee"], "points": "2"}]}, "questions.0.points", "whole number"),
        ({"questions": []}, "questions", "at least one question"),
        ({"words": "knee\n猫"}, "words", "Line 2"),
        ({}, None, "either words or questions"),
    ]:
        assert cause in problems(api.post("worksheets", {"title": "Week 1"} | body, 400))[field]
    assert not Worksheet.objects.exists()


def test_changing_the_key_marks_the_work_again(api, work):
    type_in(work, ["Knee", "rabit", "frend"])
    address = f"worksheets/{work.assignment.worksheet_id}"
    _, rabbit, friend = (each["id"] for each in api.get(address)["questions"])

    def score_after(change):
        api.patch(address, change)
        shown = api.get(f"works/{work.pk}")
        return shown["points"], shown["out_of"], shown["provisional"]

    assert score_after({"title": "Renamed"}) == (1, 3, False)
    assert score_after({"questions": [{"id": rabbit, "keys": ["rabbit", "rabit"], "points": 2}]}) == (3, 4, False)
    assert score_after({"questions": [{"id": friend, "left_out": True}]}) == (3, 3, False)
    assert score_after({"case_counts": True}) == (2, 3, False)
    assert score_after({"questions": [{"keys": ["lamb"]}]}) == (2, 4, True)
    assert keys_of(api.get(address)) == [["knee"], ["rabbit", "rabit"], ["friend"], ["lamb"]]
    assert "given to a class" in problems(api.delete(address, 409))[None]


def test_a_worksheet_goes_to_some_of_a_class_and_is_printed_for_them(api, teacher, school_class):
    ada, ben, _ = school_class.students.values_list("pk", flat=True)
    giving = {"worksheet": api.post("worksheets", {"title": "T", "words": "knee"})["id"], "date": "2026-09-18"}
    giving["school_class"] = school_class.pk
    given = api.post("assignments", giving | {"students": [ada]})
    assert api.post("assignments", giving | {"students": [ben]}) == given | {"given": 2}
    stranger = make_class(teacher, ["Zed"], "Year 6").students.get()
    assert problems(api.post("assignments", giving | {"students": [stranger.pk]}, 400)) == {
        "students": "Zed is not in Year 3."
    }

    address = f"assignments/{given['id']}"
    [bens] = api.all(f"works?student={ben}")
    assert api.patch(f"works/{bens['id']}", {"excused": True, "comment": "Get well"})["comment"] == "Get well"
    [sheet] = text_of(api.get(f"{address}/sheets.pdf?paper=letter"))
    assert "Ada" in sheet
    assert "Ben" in text_of(api.get(f"works/{bens['id']}/sheets.pdf"))[0]
    assert "Ada" not in text_of(api.get(f"{address}/unnamed.pdf"))[0]
    assert "Nothing has been marked" in problems(api.get(f"{address}/slips.pdf", 409))[None]
    assert api.patch(address, {"released": True})["released"]
    assert api.all("assignments?since=2026-09-19") == []
    api.delete(address)


def test_practice_leads_to_a_retest_of_each_students_own_words(api, school_class):
    given = give(school_class)
    ada, ben, _ = given.works.all()
    type_in(ada, ["nee", "rabbit", "friend"])
    type_in(ben, ["knee", "rabit", "friend"])
    asked = {"school_class": school_class.pk, "students": [ada.student_id, ben.student_id]}
    assert "doubling" in problems(api.post("practices", asked | {"pattern": "neatness"}, 400))["pattern"]
    address = f"practices/{api.post('practices', asked)['id']}"
    adas, bens = api.get(f"{address}/sheets")
    assert {"text": "knee", "reason": "missed"} in adas["words"]
    api.post(f"{address}/words", {"sheet": bens["number"], "words": ["rabbit", "carrot"]}, 200)
    assert "carrot" in text_of(api.get(f"{address}/sheets.pdf"))[1]

    retest = api.post(f"{address}/retest")
    assert api.post(f"{address}/retest", status=200) == retest
    assert "carrot" in text_of(api.get(f"assignments/{retest['id']}/read-out.pdf"))[1]
    hers, his = (each["id"] for each in api.all(f"works?assignment={retest['id']}"))
    rabbit, carrot = api.get(f"works/{his}/questions")
    mark = {"question": rabbit["id"], "action": "right"}
    assert "question" in problems(api.post("corrections/first-mark", mark | {"work": hers}, 400))
    assert api.post("corrections/first-mark", mark | {"work": his})["answers"][0]["points"] == 1

    api.patch(f"worksheets/{retest['worksheet']}", {"questions": [{"id": carrot["id"], "keys": ["parrot"]}]})
    assert [each["keys"] for each in api.get(f"works/{his}/questions")] == [["rabbit"], ["parrot"]]
    api.post("assignments", {"worksheet": retest["worksheet"], "school_class": school_class.pk}, 409)
    api.get(f"assignments/{retest['id']}/unnamed.pdf", 409)
    api.delete(address, 409)
