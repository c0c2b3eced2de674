"""What to teach next, and to whom."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import QuerySet

from gradebook.insights.evidence import Script, scripts
from gradebook.insights.rates import ENOUGH_CHANCES, Topic, rates_in
from gradebook.models import Work

HALF_LIFE = timedelta(weeks=1)
# Anyone slips now and then. A student joins a group on getting this share of their recent chances wrong.
NEEDS_TEACHING = 0.25


@dataclass(frozen=True)
class Lesson:
    topic: Topic
    student_ids: list[int]
    """The group, the one who needs it most first."""
    out_of: int
    """How many students had a chance to get it wrong."""
    words: list[str]
    """The keys that the group got wrong in this way, the most telling first."""
    errors: int
    example_ids: list[int]
    """The newest answer with this error from each student, in the group's order."""

    @property
    def thin(self) -> bool:
        return self.errors < ENOUGH_CHANCES


def lessons(works: QuerySet[Work]) -> list[Lesson]:
    """The most needed first. Evidence counts half as much for each week by which it is older than the newest."""
    written = sorted(scripts(works), key=lambda script: script.day, reverse=True)
    weights = {script.day: 0.5 ** ((written[0].day - script.day) / HALF_LIFE) for script in written}
    errors: dict[Topic, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    chances: dict[Topic, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for day, weight in weights.items():
        for student, rates in rates_in(script for script in written if script.day == day).items():
            for topic, rate in rates.items():
                errors[topic][student] += weight * rate.errors
                chances[topic][student] += weight * rate.chances
    ranked = []
    for topic in sorted(each for each in chances if each.teachable):
        # One imagined right answer keeps a single slip from outranking a habit, and lets an old one fade away.
        need = {student: errors[topic][student] / (count + 1) for student, count in chances[topic].items()}
        group = sorted((student for student in need if need[student] >= NEEDS_TEACHING), key=lambda id: (-need[id], id))
        if group:
            ranked.append((sum(need[id] for id in group), _lesson(topic, group, len(need), written, weights)))
    return [lesson for _, lesson in sorted(ranked, key=lambda pair: -pair[0])]


def _lesson(
    topic: Topic, group: list[int], out_of: int, written: Sequence[Script], weights: dict[date, float]
) -> Lesson:
    answers: dict[int, list[int]] = {student: [] for student in group}
    words: dict[str, float] = defaultdict(float)
    for script in written:
        if script.student_id in answers and script.language == topic.language:
            for miss in script.misses:
                if topic.id in miss.patterns:
                    words[miss.key] += weights[script.day]
                    answers[script.student_id].append(miss.answer_id)
    telling = sorted(words, key=lambda word: (-words[word], word))
    return Lesson(topic, group, out_of, telling, sum(map(len, answers.values())), [ids[0] for ids in answers.values()])
