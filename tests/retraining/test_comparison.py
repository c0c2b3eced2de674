import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradebook.retraining.comparison import Comparison, Paired, shortfall, sign_test
from gradebook.retraining.samples import Stock
from tests.retraining.school import comparison


def test_a_gain_is_put_in_a_teachers_words():
    assert comparison().gate == "passed"
    assert comparison().headline == "About 9 fewer answers to check for each class"
    assert comparison(review=Paired(100, 102, 1000, 1, 3)).headline == "About 1 more answer to check for each class"


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"letters": Paired(60, 61, 1000, better=5, worse=5)}, "handwriting worse"),
        ({"corrected": Paired(5, 8, 1000, better=0, worse=3)}, "corrects more misspellings"),
        ({"let_through": Paired(10, 25, 1000, better=5, worse=20)}, "misspellings as right"),
        ({"wrong_marks": Paired(2, 7, 200, better=1, worse=6)}, "more wrong marks"),
    ],
)
def test_any_one_harm_refuses_a_candidate_whatever_it_gains(change, fault):
    [found] = comparison(**change).faults
    assert fault in found
    assert comparison(**change).gate == "refused"


def test_one_more_misspelling_in_a_thousand_among_several_that_change_is_chance():
    assert comparison(corrected=Paired(5, 6, 1000, better=2, worse=3)).gate == "passed"


def test_a_lead_that_may_be_chance_says_how_many_more_samples_would_tell():
    slight = comparison(letters=Paired(60, 56, 1000, better=10, worse=6))
    assert not slight.letters.fell
    assert slight.more_to_be_sure == 2210
    assert sign_test(round(10 * 3.21), round(6 * 3.21)) <= 0.05  # 200 held out, and 442 more.


def test_too_little_data_says_how_much_more_is_needed():
    assert comparison(samples=60).gate == "too-little"
    assert "needs about 200 more samples." in comparison(samples=60).needed
    assert "about 250 more samples" in shortfall(Stock(0, 100, 2))
    assert "needs samples from up to 5 more students." in shortfall(Stock(900, 300, 1))
    assert shortfall(Stock(200, 100, 2)) == ""


def test_figures_stored_by_this_release_open():
    paired = {"before": 6, "after": 4, "out_of": 200, "better": 3, "worse": 1}
    stored = {"format": 1, "samples": 200, "students": 4, "answers_a_class": 600}
    stored |= dict.fromkeys(["letters", "wrong_marks", "review", "corrected", "let_through"], paired)
    assert Comparison.from_dict(stored).as_dict() == stored


@given(st.lists(st.tuples(st.booleans(), st.booleans())))
def test_what_both_models_get_alike_is_no_evidence(pairs):
    differing = [pair for pair in pairs if pair[0] != pair[1]]
    whole, part = (Paired.of([a for a, _ in some], [b for _, b in some]) for some in (pairs, differing))
    assert (whole.rose, whole.fell) == (part.rose, part.fell)
    assert not (whole.rose and whole.after <= whole.before)
