from gradebook.models import Answer
from tests.classroom import answers_of, give, make_class, type_in


def test_another_variety_of_english_changes_the_patterns_and_no_mark(web, teacher, school_class):
    ours, theirs = (give(each, "saw\ncaught\nknee").works.first() for each in (school_class, make_class(teacher)))
    for work in (ours, theirs):
        type_in(work, ["sore", "caught", "nee"])
    british, marks = [each.patterns for each in answers_of(ours)], [*Answer.objects.values_list("outcome", "points")]
    assert british == [["homophone"], [], ["silent-letter"]]

    web.post(f"/classes/{school_class.pk}/settings/", {"name": "Year 3", "variety": "american", "paper": "a4"})

    assert [each.patterns for each in answers_of(ours)] == [[], [], ["silent-letter"]]
    assert [each.patterns for each in answers_of(theirs)] == british
    assert [*Answer.objects.values_list("outcome", "points")] == marks
