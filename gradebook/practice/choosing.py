"""Chooses what goes on one sheet, from the errors of the student or students whom it is for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import islice

from gradebook.practice import bank
from gradebook.practice.activities import Source, missed_places
from gradebook.practice.mastery import WordRecord
from gradebook.practice.plans import Plan, PlannedWord, Reason
from gradebook.spelling.edits import aligned
from recognition.reader.rules import comparable
from worksheets.paper.practice_content import MOST_WORDS, Sort

NEWLY_MISSED = 4
DUE_AGAIN = 2
RECENT = 12  # How many of a student's latest misses say which pattern they need.
SEARCHED = 36  # And how many are searched for errors of one pattern.
STRETCHING = ("silent-letter", "doubling", "suffix", "ending", "soft-c-g", "vowel-team", "s-sound", "zh-z", "j-q-x")
"""The patterns whose harder words make a challenge for someone who has no errors."""


@dataclass(frozen=True)
class Need:
    """A word that one student should practise now."""

    record: WordRecord
    forgive_reversals: bool

    @cached_property
    def patterns(self) -> list[str]:
        found = self.record.diagnosis.patterns
        return [id for id in found if not (id == "reversal" and self.forgive_reversals)]

    @property
    def slips(self) -> list[bank.Pair]:
        return [(edit.expected, edit.written) for edit in self.record.diagnosis.letter_edits]


def needs_on(day: date, records: Sequence[WordRecord], forgive_reversals: bool) -> list[Need]:
    """The latest miss first. A word that has been right since rests until it is due."""
    waiting = (each for each in records if each.due and (each.due <= day or not each.right_days))
    return [Need(record, forgive_reversals) for record in waiting]


def patterns_needed(needs: Sequence[Need], source: Source) -> Counter[str]:
    """How many of one student's latest errors each pattern explains."""
    return Counter(id for need in needs[:RECENT] for id in need.patterns if source.families(id))


def plan_sheet(students: Sequence[Sequence[Need]], source: Source, class_level: int, pattern: str = "") -> Plan:
    """`students` has the needs of each. With a `pattern`, errors of that kind come first."""
    chosen = _own_words(students, pattern)
    stretch = not chosen and not pattern
    counts = Counter(id for need, _ in chosen for id in need.patterns if source.families(id))
    guessed = [source.pattern_in(need.record.word) for need, _ in chosen]
    anything = source.random.choice([id for id in STRETCHING if source.families(id)])
    pattern = next(filter(None, [pattern, *(id for id, _ in counts.most_common()), *guessed, anything]))
    words = [_planned(need, reason, pattern, source) for need, reason in chosen]
    level = min(source.level_of(word.text for word in words), class_level) if words else class_level
    level = min(level + stretch, max(bank.LEVELS))

    alike = {word: need for word, (need, _) in zip(words, chosen, strict=True) if pattern in need.patterns}
    slips = [slip for need in alike.values() for slip in need.slips]
    near = source.near(pattern, list(alike) or words, slips)
    fresh = source.fresh(
        pattern, level, near, [word.text for word in words], Reason.STRETCH if stretch else Reason.FRESH
    )
    plan = Plan(pattern, level, stretch, [*words, *islice(fresh, MOST_WORDS - len(words))], Sort(), [], [])
    return with_activities(plan, source, slips + [slip for need, _ in chosen for slip in need.slips], list(counts))


def with_activities(plan: Plan, source: Source, slips: Sequence[bank.Pair] = (), others: Sequence[str] = ()) -> Plan:
    """Where the sheet's own pattern has no sort or pairs, one of the `others` may."""
    patterns, taken = [plan.pattern, *others], [word.text for word in plan.words]
    sorts = (source.sort(each, plan.level, source.near(each, plan.own_words, slips), taken) for each in patterns)
    return replace(
        plan,
        sort=next((sort for sort in sorts if sort.words), Sort()),
        pairs=next(filter(None, (source.pairs(each, slips) for each in patterns)), []),
        choices=source.choices(plan.words) if plan.pattern == "homophone" else [],
    )


def _own_words(students: Sequence[Sequence[Need]], pattern: str) -> list[tuple[Need, Reason]]:
    """New misses, and older words that are due again. Each gives up the places that it can't fill."""
    new = [need for needs in students for need in [each for each in needs if not each.record.right_days][:RECENT]]
    first = _commonest(new, pattern)[:NEWLY_MISSED]
    rest = [need for needs in students for need in needs[: SEARCHED if pattern else None]]
    # Words on their way to mastery come before those that were missed long ago and never asked again.
    rest.sort(key=lambda need: (not need.record.right_days, need.record.due))
    due = _commonest([need for need in rest if need.record.right_days], pattern)
    later = _commonest([*new, *rest], pattern) if pattern or len(students) > 1 else rest
    words = {need.record.word.lower(): need for need in reversed([*first, *due, *later])}
    names = list(dict.fromkeys(need.record.word.lower() for need in [*first, *due, *later]))
    chosen = [words[name] for name in names[: NEWLY_MISSED + DUE_AGAIN]]
    return [(need, Reason.DUE if need.record.right_days else Reason.MISSED) for need in chosen]


def _commonest(needs: Sequence[Need], pattern: str) -> list[Need]:
    """One for each word: only those with the pattern, if any is given, and those that most students share first."""
    matching = [need for need in needs if not pattern or pattern in need.patterns]
    counts = Counter(need.record.word.lower() for need in matching)
    firsts = {need.record.word.lower(): need for need in reversed(matching)}
    return [firsts[word] for word, _ in counts.most_common()]


def _planned(need: Need, reason: Reason, pattern: str, source: Source) -> PlannedWord:
    target = need.record.target
    tricky = _missed_letters(need.record)
    if not 0 < len(tricky) < len(target.word):
        tricky = source.tricky(target.word, pattern)
    others = tuple(each for each in target.accepted if each != target.word)
    return PlannedWord(target.word, tricky, reason.value, others, target.clue, "capital" in need.patterns)


def _missed_letters(record: WordRecord) -> tuple[int, ...]:
    """Places in the word as it is printed, which may have spaces and marks that its key has lost."""
    word, key = record.word.lower(), comparable(record.word, record.target.rules).lower()
    places, at = [], 0
    for printed, kept in aligned(word, key):
        places += [min(at, len(word) - 1)] * bool(kept)
        at += bool(printed)
    missed = {places[at] for at in missed_places(record.diagnosis.letter_edits)}
    return tuple(sorted(at for at in missed if not word[at].isspace()))
