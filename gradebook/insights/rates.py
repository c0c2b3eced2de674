"""Errors over opportunities, by student and teaching pattern."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from django.db.models import QuerySet

from gradebook.insights.evidence import Script, scripts
from gradebook.models import Work
from gradebook.spelling.diagnosis import opportunities
from gradebook.spelling.patterns import Pattern, catalogue

ENOUGH_CHANCES = 5


class Rate(NamedTuple):
    errors: int = 0
    chances: int = 0

    @property
    def share(self) -> float:
        return self.errors / self.chances if self.chances else 0.0

    @property
    def thin(self) -> bool:
        """Too few chances for the share to mean much."""
        return self.chances < ENOUGH_CHANCES


class Topic(NamedTuple):
    """A pattern in one language. Silent letters in French are another lesson than in English."""

    language: str
    id: str

    @property
    def pattern(self) -> Pattern:
        return catalogue(self.language)[self.id]

    @property
    def teachable(self) -> bool:
        return self.id in catalogue(self.language) and self.pattern.teachable


def pattern_rates(works: QuerySet[Work]) -> dict[int, dict[Topic, Rate]]:
    """Each student's rates, by the student's id. A pattern that they had no chance to get wrong is absent."""
    return rates_in(scripts(works))


def rates_in(written: Iterable[Script]) -> dict[int, dict[Topic, Rate]]:
    errors: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    chances: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for script in written:
        whose, language, variety = (script.student_id, script.language), script.language, script.variety
        offered = [opportunities(key, language, variety) for key in script.right.values()]
        # An error proves that there was a chance of it, even where the word did not seem to offer one.
        offered += [opportunities(miss.key, language, variety).union(miss.patterns) for miss in script.misses]
        chances[whose].update(chain.from_iterable(offered))
        errors[whose].update(chain.from_iterable(miss.patterns for miss in script.misses))
        if script.forgive_reversals:
            del chances[whose]["reversal"]
    rates: dict[int, dict[Topic, Rate]] = {}
    for (student, language), counts in chances.items():
        own = {Topic(language, id): Rate(errors[student, language][id], count) for id, count in counts.items()}
        rates.setdefault(student, {}).update(own)
    return rates


def pooled(rates: Iterable[dict[Topic, Rate]]) -> dict[Topic, Rate]:
    """Several students' rates as one."""
    totals: dict[Topic, Rate] = {}
    for topic, rate in chain.from_iterable(each.items() for each in rates):
        errors, chances = totals.get(topic, (0, 0))
        totals[topic] = Rate(errors + rate.errors, chances + rate.chances)
    return totals
