import pytest
from django.test import Client
from django.urls import reverse

from gradebook.insights.heatmaps import rate_cell
from gradebook.insights.rates import Rate
from gradebook.models import Answer
from tests.classroom import make_class, make_teacher, sign_in_browser, signed_in, type_in
from tests.insights.reading import cell_links, heatmap_on, sit, words_on


def addresses(assignment):
    school_class, student = assignment.school_class_id, assignment.works.first().student_id
    return {
        **{name: reverse(name, args=[school_class]) for name in ("class", "pattern-heatmap", "letter-heatmap")},
        **{name: reverse(name, args=[assignment.pk]) for name in ("question-heatmap", "word-heatmap")},
        "student": reverse("student", args=[student]),
        "evidence": reverse("evidence", args=[school_class]) + "?pattern=silent-letter",
    }


def test_only_the_classs_teachers_see_its_dashboards(web, marked):
    colleague, outsider = make_teacher("okafor"), make_teacher("stranger")
    marked.school_class.teachers.add(colleague)
    clients = (web, signed_in(colleague), signed_in(outsider), Client())
    for address in addresses(marked).values():
        assert [client.get(address).status_code for client in clients] == [200, 200, 404, 302]


def test_ones_own_class_is_no_way_in_to_anothers_handwriting(marked, work):
    own = make_class(outsider := make_teacher("stranger"))
    for other in ({"student": work.student_id}, {"assignment": marked.pk}):
        response = signed_in(outsider).get(reverse("evidence", args=[own.pk]), {"pattern": "silent-letter"} | other)
        assert response.status_code == 404


def test_with_nothing_marked_each_page_says_what_to_do(web, assignment):
    pages = {name: words_on(web.get(address)) for name, address in addresses(assignment).items()}
    for name in ("class", "pattern-heatmap", "letter-heatmap", "question-heatmap", "student"):
        assert "Upload photos" in pages[name]
    assert "No words to look into yet" in pages["word-heatmap"]


def test_the_questions_heatmap_shows_who_missed_what(web, school_class):
    test = sit(school_class, ["knee", "lamb"], Ada=["nee", ""], Ben=["knee", "lam"])
    response = web.get(reverse("question-heatmap", args=[test.pk]))
    assert heatmap_on(response) == {
        "% wrong": ["1/2", "2/2", ""],
        "Ada": ["✗", "–", "0 / 2"],
        "Ben": ["✓", "✗", "1 / 2"],
        "Cy": ["", "", "Not handed in"],
    }
    answer = Answer.objects.get(letters="lam")
    anchor = f"answer-{answer.work_id}-{answer.question_id}"
    assert f'href="{answer.work.get_absolute_url()}#{anchor}"' in response.text
    assert f'id="{anchor}"' in web.get(answer.work.get_absolute_url()).text


def test_students_with_their_own_words_share_the_columns(web, assignment):
    assignment.worksheet.questions.filter(number__lt=3).update(variant=1)
    assignment.worksheet.questions.filter(number=3).update(variant=2, number=1)
    for name, variant, texts in (("Ada", 1, ["nee", "rabbit"]), ("Ben", 2, ["friend"])):
        assignment.works.filter(student__name=name).update(variant=variant)
        type_in(assignment.works.get(student__name=name), texts)
    rows = heatmap_on(web.get(reverse("question-heatmap", args=[assignment.pk])))
    assert (rows["Ada"], rows["Ben"]) == (["✗ knee", "✓ rabbit", "1 / 2"], ["✓ friend", "", "1 / 1"])


def test_thin_evidence_is_a_count_and_only_enough_is_a_shaded_percentage(web, school_class):
    words = ["knee", "knot", "knit", "knob", "lamb"]
    sit(school_class, words, Ada=["nee", "knot", "knit", "knob", "lam"], Ben=["nee", "knot", "", "", ""])
    response = web.get(reverse("pattern-heatmap", args=[school_class.pk]))
    assert heatmap_on(response) == {"Whole class": ["43"], "Ada": ["40"], "Ben": ["1/2"], "Cy": [""]}
    assert (response.text.count('<td class="heat-3">'), response.text.count('<td class="thin">')) == (2, 1)


@pytest.mark.parametrize(
    ("rate", "text", "shade"),
    [
        (Rate(0, 5), "0", "heat-0"),
        (Rate(1, 900), "1", "heat-1"),
        (Rate(2, 8), "25", "heat-2"),
        (Rate(3, 6), "50", "heat-3"),
        (Rate(5, 5), "100", "heat-4"),
        (Rate(4, 4), "4/4", "thin"),
    ],
)
def test_a_cell_agrees_with_the_scale_and_never_rounds_an_error_away(rate, text, shade):
    assert rate_cell(rate, "")[:2] == (text, shade)


@pytest.mark.parametrize(
    ("query", "ada"),
    [
        ({}, ["0/1", "1/1"]),
        ({"since": ""}, ["1/1", "1/2"]),
        ({"until": "2026-09-18"}, ["1/1"]),
        ({"since": "2026-09-19", "until": "2026-12-10"}, None),
        ({"since": "", "language": "fr"}, ["2/2"]),
    ],
)
def test_patterns_cover_the_dates_and_language_asked_for(web, school_class, query, ada):
    sit(school_class, ["knee"], Ada=["nee"])
    sit(school_class, ["pomme", "balle"], options={"language": "fr"}, Ada=["pome", "bale"])
    sit(school_class, ["knot", "happy"], 12, Ada=["knot", "hapy"], Ben=["not", "happy"], Cy=["knott", ""])
    rows = heatmap_on(web.get(reverse("pattern-heatmap", args=[school_class.pk]), query))
    assert (sorted(rows["Ada"][:2]) if rows else None) == ada


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ({"since": "last spring"}, "From: Enter a valid date."),
        ({"since": "2026-10-01", "until": "2026-09-01"}, "The first date is after the last."),
        ({"language": "klingon"}, "klingon is not one of the available choices"),
    ],
)
def test_a_bad_period_is_named(web, marked, query, problem):
    for name in ("pattern-heatmap", "letter-heatmap", "student"):
        assert problem in words_on(web.get(addresses(marked)[name], query))


@pytest.mark.parametrize(
    "query",
    [
        "",
        "pattern=nonsense",
        "word=knee&position=4",
        "word=knee&position=-1",
        "pattern=doubling&student=x",
        "pattern=doubling&since=x",
        f"pattern=doubling&student={10**30}",
        "expected=%00&written=a",
    ],
)
def test_an_address_that_no_cell_gives_is_not_found(web, marked, query):
    assert web.get(f"{reverse('evidence', args=[marked.school_class_id])}?{query}").status_code == 404


@pytest.mark.parametrize("name", ["pattern-heatmap", "word-heatmap", "letter-heatmap", "student"])
def test_every_cell_opens_just_the_answers_that_it_counts(web, school_class, name):
    school_class.students.filter(name="Cy").update(forgive_reversals=True)
    sit(school_class, ["lamb"], -20, Ada=["lam"])
    words = ["knee", "rabbit", "a&e"]
    test = sit(school_class, words, Ada=["nee", "radit", "a&ee"], Ben=["cow", "rabit", ""], Cy=["nea", "radit", "a&e"])
    links = cell_links(web.get(addresses(test)[name]))
    assert len(links) >= 3
    for link, errors, chances in links:
        shown = web.get(link).context
        assert (shown["errors"], len(shown["answers"])) == (errors, errors or chances), link
        assert name == "letter-heatmap" or shown["avoided"] == chances - errors, link


def test_a_great_deal_of_handwriting_comes_in_pages(web, school_class):
    sit(school_class, ["knee"] * 13, Ada=["nee"] * 13, Ben=["nee"] * 13)
    address = reverse("evidence", args=[school_class.pk])
    pages = [web.get(address, {"pattern": "silent-letter", "page": page}).context["answers"] for page in (1, 2)]
    assert ([len(page) for page in pages], len({*pages[0], *pages[1]})) == ([24, 2], 26)


def test_each_page_says_how_many_answers_are_left_out_and_where_to_settle_them(web, marked, work):
    work.answers.filter(question__number=1).update(outcome="review", letters=None, patterns=[])
    marked.works.filter(pk=work.pk).update(to_check=1)
    for address in addresses(marked).values():
        response = web.get(address)
        assert "1 answer is left out" in words_on(response), address
        assert f'href="{reverse("review", args=[marked.pk])}"' in response.text


def test_what_people_typed_stays_text(web, teacher):
    school_class = make_class(teacher, ["<b>Ada"])
    options = {"punctuation": "counts", "title": "<b>Test"}
    test = sit(school_class, ["knee", "knot"], options=options)
    test.worksheet.questions.filter(number=2).update(keys=["<b>knee"])
    type_in(test.works.get(), ["nee", "<b>nee"])
    for address in addresses(test).values():
        text = web.get(address).text
        assert not any(markup in text for markup in ("<b>Ada", "<b>Test", "<b>knee", "<b>nee")), address


def test_a_heatmap_is_one_tab_stop_that_arrow_keys_move_within(page, live_server, teacher, marked):
    sign_in_browser(page, live_server, teacher)
    page.goto(live_server.url + addresses(marked)["question-heatmap"])
    assert page.locator(".heatmap a:not([tabindex='-1'])").count() == 1
    page.locator(".heatmap a").first.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator(":target").get_by_role("img").get_attribute("aria-label") == "Wrote rabit for rabbit"
