import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.reader.ctc import likeliest, probability_of
from recognition.reader.reading import NOTHING

TOKENS = NOTHING + "ab"
FRAME = st.tuples(*[st.floats(0.01, 1)] * 3).map(lambda p: {t: x / sum(p) for t, x in zip(TOKENS, p, strict=True)})


@given(st.lists(FRAME, min_size=1, max_size=5))
def test_search_and_forward_sum_agree_with_adding_up_every_path(frames):
    totals = {}
    for path in itertools.product(TOKENS, repeat=len(frames)):
        text = "".join(token for token, _ in itertools.groupby(path) if token != NOTHING)
        totals[text] = totals.get(text, 0) + math.prod(frame[token] for frame, token in zip(frames, path, strict=True))

    found = likeliest(frames, width=100, least=0)

    assert {text: share for text, share in found.items() if share} == pytest.approx(totals)
    assert {text: probability_of(text, frames) for text in totals} == pytest.approx(totals)
