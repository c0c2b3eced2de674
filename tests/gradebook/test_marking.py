from tests.classroom import hand_in


def test_a_photo_is_marked_by_what_the_child_wrote(work, web):
    right, wrong, blank = hand_in(work, ["knee", "rabit", ""])
    assert [answer.outcome for answer in (right, wrong, blank)] == ["right", "wrong", "blank"]
    assert (wrong.letters, wrong.patterns) == ("rabit", ["doubling"])
    assert (work.points, work.out_of, work.provisional) == (1, 3, False)
    assert "Wrote rabit for rabbit" in web.get(work.get_absolute_url()).text
