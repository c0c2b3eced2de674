"""Which letters of the right spelling to pick out for a child, and which tip goes with them."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby

from gradebook.spelling.diagnosis import Diagnosis, diagnose
from gradebook.spelling.edits import REVERSALS, Edit, bare, letters
from gradebook.spelling.patterns import Pattern, catalogue
from recognition.reader.rules import Kind, Rules, comparable
from worksheets.paper.blocks import Spelling


@dataclass
class Comparison:
    """Some letters beside the key. `written` is None where nobody is sure of them, and then nothing is pointed at."""

    shown: str  # The accepted answer as the teacher typed it.
    written: str | None
    rules: Rules
    variety: str

    @cached_property
    def diagnosis(self) -> Diagnosis:
        if not self.written or self.rules.kind == Kind.NUMBER:
            return Diagnosis([], [], False, [])
        return diagnose(self._key, self._counted(self.written), self.rules.language, self.variety)

    @property
    def edits(self) -> list[Edit]:
        """Forgiven reversals are left out."""
        forgiven = REVERSALS if self.rules.forgive_reversals else ()
        return [edit for edit in self.diagnosis.letter_edits if {edit.expected, edit.written} not in forgiven]

    @property
    def pattern(self) -> Pattern | None:
        return next((catalogue(self.rules.language)[each] for each in self._patterns), None)

    @property
    def spelling(self) -> Spelling:
        """The key has lost its capitals and perhaps its punctuation, so its tricky places are carried over."""
        shown, tricky = letters(self.shown), self._tricky()
        blocks = SequenceMatcher(None, [*map(bare, letters(self._key))], [*map(bare, shown)], autojunk=False)
        picked: set[int] = set()
        for change, start, end, shown_start, shown_end in blocks.get_opcodes():
            here = tricky.intersection(range(start, end))
            if change == "equal":
                picked.update(shown_start + at - start for at in here)
            elif here:
                picked.update(range(shown_start, shown_end))
        runs = groupby(enumerate(shown), key=lambda each: each[0] in picked)
        return [("".join(letter for _, letter in run), is_picked) for is_picked, run in runs]

    @property
    def _patterns(self) -> list[str]:
        return [each for each in self.diagnosis.patterns if not (each == "reversal" and self.rules.forgive_reversals)]

    @property
    def _key(self) -> str:
        return self._counted(self.shown)

    def _counted(self, text: str) -> str:
        return comparable(text, replace(self.rules, forgive_reversals=False))

    def _tricky(self) -> set[int]:
        if self.diagnosis.different_word:
            return set()
        found = {edit.position for edit in self.edits if edit.expected}
        for finding in self.diagnosis.findings:
            whole = len(finding.positions) >= len(letters(finding.word)) and finding.word == self._key
            if finding.pattern in self._patterns and not whole:
                found.update(finding.positions)
        # An extra letter has no place in the key, so the letters on either side of it stand in.
        return found or {at for edit in self.edits for at in (edit.position - 1, edit.position)}
