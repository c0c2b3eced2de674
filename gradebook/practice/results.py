"""Whether a round of practice worked."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q

from gradebook.insights.rates import Rate, Topic, pattern_rates, pooled
from gradebook.models import Practice, Student, Work
from gradebook.practice.rounds import Group
from gradebook.spelling.patterns import Pattern

WINDOW = timedelta(weeks=4)
CLEAR_CHANGE = 0.1


@dataclass(frozen=True)
class Outcome:
    pattern: Pattern
    students: list[Student]
    before: Rate
    after: Rate

    @property
    def verdict(self) -> str:
        if not self.after.chances:
            return "Not tested yet"
        if self.before.thin or self.after.thin:
            return "Too few to tell"
        change = self.after.share - self.before.share
        return "Better" if change <= -CLEAR_CHANGE else "Worse" if change >= CLEAR_CHANGE else "About the same"


def outcomes(practice: Practice, groups: list[Group]) -> list[Outcome]:
    """For each pattern practised, the error rate of those who practised it. The largest group first."""
    students: dict[str, list[Student]] = defaultdict(list)
    for group in groups:
        students[group.plan.pattern] += [] if group.plan.stretch else group.students
    works = Work.objects.filter(student__practice_sheets__practice=practice)
    earlier = works.filter(assignment__date__lte=practice.date, handed_in=True).exclude(assignment__practices=practice)
    # Counted back from the last test, so that a holiday before the practice leaves something to compare with.
    last = max(earlier.values_list("assignment__date", flat=True), default=practice.date)
    later = Q(assignment__date__gt=practice.date, assignment__date__lte=practice.date + WINDOW)
    before = pattern_rates(earlier.filter(assignment__date__gt=last - WINDOW))
    after = pattern_rates(works.filter(later | Q(assignment__in=practice.retests.all())))
    found = []
    for id, _ in Counter({id: len(own) for id, own in students.items() if own}).most_common():
        topic = Topic(practice.language, id)
        rates = [pooled(side.get(each.pk, {}) for each in students[id]).get(topic, Rate()) for side in (before, after)]
        found.append(Outcome(topic.pattern, students[id], *rates))
    return found
