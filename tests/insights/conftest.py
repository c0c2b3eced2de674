import pytest

from tests.classroom import type_in


@pytest.fixture
def marked(assignment):
    """Ada has slipped on all three words, Ben on one, and Cy on none."""
    for work, texts in zip(
        assignment.works.all(),
        (["nee", "rabit", "freind"], ["nee", "rabbit", "friend"], ["knee", "rabbit", "friend"]),
        strict=True,
    ):
        type_in(work, texts)
    return assignment
