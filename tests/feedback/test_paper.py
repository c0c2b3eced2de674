import re

import pypdfium2
import pytest
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from tests import classroom
from tests.feedback.students import pdf_of, pdf_words, put_up_for_review, release, sat
from worksheets.paper.blocks import Correction
from worksheets.paper.content import Paper
from worksheets.paper.report import Report, Result, render_reports
from worksheets.paper.slips import Slip, render_slips


def slips(web, work):
    return web.get(f"/assignments/{work.assignment_id}/slips.pdf")


def report(web, work):
    [page] = pdf_words(web.get(f"/students/{work.student_id}/report.pdf"))
    return page


def test_slips_hand_back_each_marked_student_their_own_feedback_with_no_release(web, work):
    knee, *_ = classroom.hand_in(work, ["nee", "rabbit", "friend"])
    classroom.say(knee, "text", "nee")
    classroom.type_in(work.assignment.works.get(student__name="Ben"), ["knee", "rabbit", "friend"])
    web.post(f"/work/{work.pk}/comment/", {"comment": "<b>Good</b> (mostly) \\ try"})
    [page] = pdf_words(slips(web, work))
    ada, ben = page.split("Ben")
    assert ada.startswith("Ada 2 out of 3")
    assert "<b>Good</b> (mostly) \\ try" in ada
    assert "1. knee This word has a quiet letter" in ada
    assert "3 out of 3" in ben
    assert "To learn" not in ben
    assert "Cy" not in page
    assert len(list(pdf_of(slips(web, work))[0].get_objects([FPDF_PAGEOBJ_IMAGE]))) == 1


def test_with_nothing_marked_there_are_no_slips(web, work):
    assert "Nothing has been marked yet" in web.get(slips(web, work).url).text


def test_paper_never_shows_an_answer_awaiting_review_as_wrong(web, returned):
    put_up_for_review(classroom.answers_of(returned)[0])
    for page in (*pdf_words(slips(web, returned)), report(web, returned)):
        assert "1 out of 2 so far" in page
        assert "still to be marked" in page
        assert "friend" in page
        assert "knee" not in page


def test_a_report_has_released_work_only_and_drops_words_since_learnt(web, returned):
    sat(returned.student, "knee", ["knee"], 2, title="Retest")
    held_back = sat(returned.student, "night", ["nite"], 3, released=False, title="Held back")
    page = report(web, returned)
    assert "20 Sep 2026 Retest 1 out of 1 18 Sep 2026 Spellings 1 out of 3" in page
    assert [word in page for word in ("friend", "knee", "night", "Held back")] == [True, False, False, False]
    assert list(web.get(f"/classes/{returned.student.school_class_id}/cards/").context["unreleased"]) == [
        held_back.assignment
    ]
    release(held_back.assignment)
    assert "night" in report(web, returned)


def test_a_report_lists_the_last_eight_tests(web, work):
    for week in range(1, 10):
        sat(work.student, "knee", ["knee"], 7 * week, title=f"Week {week}")
    assert re.findall(r"Week (\d)", report(web, work)) == list("98765432")


def test_a_class_gets_a_page_each_that_names_no_other_child(web, returned):
    pages = pdf_words(web.get(f"/classes/{returned.student.school_class_id}/reports.pdf"))
    assert [[name for name in ("Ada", "Ben", "Cy") if name in page] for page in pages] == [["Ada"], ["Ben"], ["Cy"]]
    assert "No marked work has been handed back yet." in pages[1]


@pytest.mark.parametrize("paper", Paper)
def test_the_longest_report_is_one_page_and_the_longest_slip_names_its_child_on_every_page(paper):
    long = "Wwwwwwwww " * 50
    rows = [
        Correction(f"{n}.", long[:300], None, [(long[:190], False), (f"end{n}!", True)], long[:90]) for n in range(9)
    ]
    results = [Result("18 Sep 2026", long[:100], "9999.5 out of 10000 so far", 0.5)] * 8
    one = render_reports([Report("Ada" + long[:77], long[:90], results, long, long * 4, rows)], long[:80], paper)
    many = render_slips([Slip("Ada", "0 out of 9", "", long, long * 40, rows, long * 4)], long[:180], paper)
    one, many = pypdfium2.PdfDocument(one), pypdfium2.PdfDocument(many)
    assert (len(one), len(many) > 1) == (1, True)
    for page in (*one, *many):
        assert page.get_textpage().get_text_range().startswith("Ada")
        for left, bottom, right, _ in (each.get_bounds() for each in page.get_objects()):
            assert min(left, bottom, page.get_width() - right) > 25  # Points, clear of what printers leave blank.
    printed = "".join(page.get_textpage().get_text_range() for page in many)
    assert all(f"end{n}!" in printed for n in range(9))
