"""Finds the answers behind one cell of a heatmap."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django import forms

from gradebook.insights.evidence import Miss, Script
from gradebook.insights.heatmaps import letter_name, swap_name
from gradebook.insights.letters import compare
from gradebook.insights.rates import Topic
from gradebook.spelling.diagnosis import opportunities
from gradebook.spelling.edits import letters


@dataclass(frozen=True)
class Focus:
    title: str
    is_error: Callable[[Miss, Script], bool]
    is_chance: Callable[[str, Miss | None, Script], bool]
    """Of an answer to this key that does not have the error."""

    def answer_ids(self, written: Iterable[Script]) -> tuple[list[int], list[int]]:
        """Those with the error, and those that had the chance and avoided it. The newest first."""
        errors, avoided = [], []
        for script in sorted(written, key=lambda each: (-each.day.toordinal(), each.student_id)):
            avoided += sorted(id for id, key in script.right.items() if self.is_chance(key, None, script))
            for miss in sorted(script.misses):
                if self.is_error(miss, script):
                    errors.append(miss.answer_id)
                elif self.is_chance(miss.key, miss, script):
                    avoided.append(miss.answer_id)
        return errors, avoided


def on_pattern(topic: Topic) -> Focus:
    def counts(script: Script) -> bool:
        return not (script.forgive_reversals and topic.id == "reversal")

    return Focus(
        topic.pattern.name,
        lambda miss, script: topic.id in miss.patterns and counts(script),
        lambda key, _, script: topic.id in opportunities(key, script.language, script.variety) and counts(script),
    )


def on_letter(word: str, position: int) -> Focus:
    return Focus(
        f"The “{letter_name(letters(word)[position])}” in “{word}”",
        lambda miss, script: miss.key == word and position in compare(miss, script).wrong,
        lambda key, miss, script: key == word and not (miss and position in compare(miss, script).skipped),
    )


def on_swap(expected: str, written: str) -> Focus:
    """Nearly every answer is a chance of a swap, so only the errors are worth showing."""

    def is_error(miss: Miss, script: Script) -> bool:
        found = compare(miss, script).edits if expected in miss.key and written in miss.letters else ()
        return any(edit.expected == expected and edit.written == written for edit in found)

    return Focus(swap_name(expected, written), is_error, lambda *_: False)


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
