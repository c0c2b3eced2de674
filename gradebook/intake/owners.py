"""Whose a page is, and for which worksheet, when no QR code says. Where there is doubt, the teacher is asked."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone
from Levenshtein import ratio

from gradebook.access import visible
from gradebook.intake.lines import match_for
from gradebook.marking.recording import ReadAnswer
from gradebook.models import Assignment, Page, Work
from recognition.books.answers import skeleton
from recognition.books.line import Line
from recognition.books.matching import ALIKE
from recognition.books.names import RIVAL, rank, share_out
from recognition.pages.layout import Box
from worksheets.models import Question

RECENT_ASSIGNMENTS = 12
CLEAR_LEAD = 0.1  # How much better than the rest one worksheet must fit.
WORTH_SUGGESTING = 0.05
MOST_SUGGESTIONS = 3


def recent_assignments(teacher: User, worksheet_id: int | None = None) -> list[Assignment]:
    """Those that a page may be for: the latest, then any given ahead of time."""
    given = visible(Assignment, teacher).filter(school_class__archived=None)
    given = given.filter(worksheet=worksheet_id) if worksheet_id else given
    tomorrow = timezone.localdate() + timedelta(days=1)
    return [*given.filter(date__lte=tomorrow)[:RECENT_ASSIGNMENTS], *given.filter(date__gt=tomorrow).reverse()[:2]]


def open_works(teacher: User, worksheet_id: int | None = None) -> list[Work]:
    works = Work.objects.filter(assignment__in=recent_assignments(teacher, worksheet_id), student__has_left=False)
    ordered = works.order_by("-assignment__date", "-assignment", "student__name")
    return list(ordered.select_related("student", "assignment__worksheet"))


def fitting_works(lines: Sequence[Line], works: Sequence[Work]) -> tuple[list[Work], set[int]]:
    """Those whose questions the page clearly fits best, if any, and the lines that answer those questions."""
    named = _by_student(lines, works)
    alike: dict[tuple[int, int], list[Work]] = defaultdict(list)
    for work in works:
        if not work.variant or named[work.student_id] >= RIVAL:  # A class's retest is dozens of lists.
            alike[work.assignment.worksheet_id, work.variant].append(work)
    matches = [(match_for(group[0], list(group[0].questions()), lines), group) for group in alike.values()]
    best = max((match.fit for match, _ in matches if not match.in_doubt), default=None)
    fitting = [(match, group) for match, group in matches if best is not None and match.fit > best - CLEAR_LEAD]
    answering = {at for match, _ in fitting for answer in match.answers for at in answer.lines}
    return [work for _, group in fitting for work in group], answering


def follow_their_keys(answers: Sequence[ReadAnswer]) -> bool:
    """Whether most of what is written looks like tries at these questions."""
    keys = dict(Question.objects.filter(pk__in=[each.question for each in answers]).values_list("pk", "keys"))
    written = [(each.question, skeleton(Line(Box(*each.box), each.reading).text)) for each in answers]
    alike = [max(ratio(text, skeleton(key)) for key in keys[pk]) >= ALIKE for pk, text in written if text]
    return 2 * sum(alike) > len(alike)


def find_owner(page: Page, lines: Sequence[Line], works: Sequence[Work]) -> None:
    """Sets the page's odds, and its work if the name is sure and no other page of the pile has a claim to it."""
    named = _by_student(lines, works)
    theirs: dict[int, list[Work]] = defaultdict(list)
    for work in works:
        theirs[work.student_id].append(work)
    odds = {work.pk: 0.0 for work in works}
    for student, own in theirs.items():
        # The same words may have been set twice. The page is for the latest test only if no other could want it.
        likely = own[:1] if [work for work in own if not work.handed_in] == own[:1] else own
        odds |= {work.pk: named[student] / len(likely) for work in likely}
    page.odds = sorted(([pk, round(chance, 3)] for pk, chance in odds.items()), key=lambda each: -each[1])
    pile = Page.objects.filter(upload__batch=page.upload.batch, state=Page.State.UNPLACED).exclude(pk=page.pk)
    claims = [odds, *(dict(other) for other in pile.values_list("odds", flat=True))]
    owner = share_out([[claim.get(work.pk, 0) for work in works] for claim in claims])[0]
    page.work = None if owner is None else works[owner]


def _by_student(lines: Sequence[Line], works: Sequence[Work]) -> dict[int, float]:
    names = {work.student_id: work.student.name for work in works}
    return dict(zip(names, rank(lines, list(names.values())), strict=True))


def suggestions(page: Page, works: Mapping[int, Work]) -> list[Work]:
    """Those whose name it may be or, with no such name, the few who have yet to hand in."""
    odds = [(works[pk], chance) for pk, chance in page.odds if pk in works]
    named = [work for work, chance in odds if chance >= WORTH_SUGGESTING]
    missing = [work for work, _ in odds if not work.handed_in and not work.excused]
    if named:
        return sorted(named, key=lambda work: work.handed_in)[:MOST_SUGGESTIONS]
    return missing if len(missing) <= MOST_SUGGESTIONS else []
