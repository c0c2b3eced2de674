"""Finds the answers behind one cell of a heatmap."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django import forms

from gradebook.insights.evidence import Attempt, Script
from gradebook.insights.heatmaps import letter_name, swap_name
from gradebook.insights.letters import compare
from gradebook.insights.rates import Topic
from gradebook.spelling.diagnosis import opportunities
from gradebook.spelling.edits import letters


class Focus(NamedTuple):
    title: str
    is_error: Callable[[Attempt, Script], bool | None]
    """None where the answer gave no chance of this error."""

    def answer_ids(self, written: Iterable[Script]) -> tuple[list[int], list[int]]:
        """Those with the error, and those that had the chance and avoided it. The newest first."""
        found: dict[bool | None, list[int]] = {True: [], False: [], None: []}
        for script in sorted(written, key=lambda each: (-each.day.toordinal(), each.student_id)):
            for attempt in sorted(script.attempts()):
                found[self.is_error(attempt, script)].append(attempt.answer_id)
        return found[True], found[False]


def on_pattern(topic: Topic) -> Focus:
    def is_error(attempt: Attempt, script: Script) -> bool | None:
        if topic.id == "reversal" and script.forgive_reversals:
            return None
        if topic.id in attempt.patterns:
            return True
        return False if topic.id in opportunities(attempt.key, script.language, script.variety) else None

    return Focus(topic.pattern.name, is_error)


def on_letter(word: str, position: int) -> Focus:
    def is_error(attempt: Attempt, script: Script) -> bool | None:
        if attempt.key != word or position not in (comparison := compare(attempt, script)).tried:
            return None
        return position in comparison.wrong_positions

    return Focus(f"The “{letter_name(letters(word)[position])}” in “{word}”", is_error)


def on_swap(expected: str, written: str) -> Focus:
    def is_error(attempt: Attempt, script: Script) -> bool | None:
        if attempt.letters == attempt.key or expected not in attempt.key or written not in attempt.letters:
            return None
        return (
            any((edit.expected, edit.written) == (expected, written) for edit in compare(attempt, script).edits) or None
        )

    return Focus(swap_name(expected, written), is_error)


class FocusForm(forms.Form):
    """The query string that a cell links to."""

    assignment = forms.IntegerField(required=False)
    student = forms.IntegerField(required=False)
    pattern = forms.CharField(required=False)
    word = forms.CharField(required=False, strip=False)
    position = forms.IntegerField(required=False, min_value=0)
    expected = forms.CharField(required=False, strip=False, max_length=8)
    written = forms.CharField(required=False, strip=False, max_length=8)

    def focus(self, language: str) -> Focus | None:
        if self.is_valid():
            asked = self.cleaned_data
            if (topic := Topic(language, asked["pattern"])).teachable:
                return on_pattern(topic)
            if asked["position"] is not None and asked["position"] < len(letters(asked["word"])):
                return on_letter(asked["word"], asked["position"])
            if asked["expected"] != asked["written"]:
                return on_swap(asked["expected"], asked["written"])
        return None
