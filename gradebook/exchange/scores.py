"""A class's scores, gathered once for every shape of export."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from gradebook.models import Assignment, Student, Work


@dataclass
class Column:
    """One assignment."""

    title: str
    works: dict[int, Work]  # By student.
    is_retest: bool

    def __post_init__(self) -> None:
        self.out_of = max((work.out_of for work in self.works.values()), default=0)
        self.personal = any(work.variant for work in self.works.values())
        self.scale = 100 if self.personal else self.out_of  # Students' own questions have no total in common.

    def score(self, work: Work) -> float:
        return percent(work) if self.personal else work.points


@dataclass
class Scores:
    students: list[Student]
    columns: list[Column]

    def works(self, student: Student) -> list[Work | None]:
        return [column.works.get(student.pk) for column in self.columns]

    @property
    def provisional(self) -> int:
        return sum(work.has_score and work.provisional for column in self.columns for work in column.works.values())


def gather(assignments: QuerySet[Assignment]) -> Scores:
    """Oldest first, for everyone who was given any of them."""
    by_assignment: dict[int, dict[int, Work]] = defaultdict(dict)
    for work in Work.objects.filter(assignment__in=assignments).order_by():
        by_assignment[work.assignment_id][work.student_id] = work
    given = list(assignments.select_related("worksheet").annotate(retest_of=Count("practices")).order_by("date", "pk"))
    titles = _told_apart(f"{each} {each.date.isoformat()}" for each in given)
    students = Student.objects.filter(pk__in=Work.objects.filter(assignment__in=assignments).values("student"))
    columns = [
        Column(title, by_assignment[each.pk], each.retest_of > 0) for title, each in zip(titles, given, strict=True)
    ]
    return Scores(list(students), columns)


def is_final(work: Work) -> bool:
    return work.has_score and not work.provisional


def percent(work: Work) -> float:
    return round(100 * work.points / work.out_of, 2) if work.out_of else 0


def _told_apart(titles: Iterable[str]) -> Sequence[str]:
    """A gradebook finds a column by its title."""
    seen: Counter[str] = Counter()
    unique = []
    for title in titles:
        seen[title] += 1
        unique.append(title if seen[title] == 1 else f"{title} #{seen[title]}")
    return unique
