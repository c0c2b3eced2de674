"""A school's database, built in bulk: one class's year of marked tests, and copies of it."""

import io
import random
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from functools import cache
from uuid import uuid4

from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, models, transaction
from django.utils import timezone
from PIL import Image

from gradebook.assigning.giving import assign
from gradebook.assigning.models import random_code
from gradebook.intake.lines import StoredScan
from gradebook.marking.marks import tally
from gradebook.marking.models import Outcome
from gradebook.models import Answer, Assignment, Page, SchoolClass, Sheet, Upload, Work
from gradebook.practice.models import Mode
from gradebook.practice.retests import set_retest
from gradebook.practice.rounds import make_practice
from gradebook.roster.enrolling import enrol
from gradebook.spelling.diagnosis import diagnose
from recognition.blanks.regions import Region, Regions
from recognition.books.line import Line
from recognition.pages.layout import Box
from recognition.reader.reading import Reading
from worksheets.models import PrintedLayout, Question, Worksheet
from worksheets.paper.content import Paper
from worksheets.paper.sheets import plan

Misspellings = Mapping[str, Sequence[str]]

ABSENT, BLANK, DOUBTFUL = 0.04, 0.02, 0.08
UNSURE_LETTERS = 0.15  # Of the wrong answers.
UNCHECKED_WEEKS, TRAY_PAGES = 2, 3
SEED = 2027


@transaction.atomic
def make_class(teacher: str, size: int, tests: Sequence[Misspellings]) -> SchoolClass:
    """Weekly tests up to last week, then a round of practice and its retest. The latest have doubtful answers."""
    rng, today = random.Random(SEED), timezone.localdate()
    school_class = SchoolClass.objects.create(name="Year 4")
    school_class.teachers.add(owner := User.objects.create_superuser(teacher))
    students = enrol(school_class, [f"Student {number:02}" for number in range(1, size + 1)])
    picture = default_storage.save("pages/blank", ContentFile(_blank_page()))
    slips = {word: written for words in tests for word, written in words.items()}
    for week, words in enumerate(tests):
        worksheet = Worksheet.objects.create(owner=owner, title=f"Week {week + 1}")
        Question.objects.bulk_create(
            Question(worksheet=worksheet, number=number, keys=[word]) for number, word in enumerate(words, 1)
        )
        weeks_ago = len(tests) - week
        given = assign(worksheet, school_class, students, today - timedelta(weeks=weeks_ago))
        _sit(given, slips, DOUBTFUL if weeks_ago <= UNCHECKED_WEEKS else 0, picture, rng)
    practice = make_practice(school_class, students, Mode.STUDENT, "en", today - timedelta(days=3))
    _sit(set_retest(practice, owner, today), slips, DOUBTFUL, picture, rng)
    for page in _pages(owner, [None] * TRAY_PAGES, worksheet.layouts.get(), picture):
        Page.objects.filter(pk=page.pk).update(state=Page.State.UNPLACED)
    _give_a_blank(worksheet, picture)
    school_class.assignments.update(released=True)
    return school_class


def _sit(given: Assignment, slips: Misspellings, doubt: float, picture: str, rng: random.Random) -> None:
    """The first student is never away and gets 45% wrong; the last gets 5% wrong."""
    worksheet, works = given.worksheet, list(given.works.select_related("assignment__worksheet"))
    questions = list(worksheet.questions.all())
    layout = PrintedLayout.keep(worksheet, 1, plan(worksheet.content(works[0].questions()), Paper.A4)[0])
    Sheet.objects.bulk_create(
        Sheet(work=work, layout=layout, token=random_code(16), code=random_code(8)) for work in works
    )
    weakness = {work: 0.45 - 0.4 * at / len(works) for at, work in enumerate(works) if at == 0 or rng.random() > ABSENT}
    Answer.objects.bulk_create(
        _answer(work, page, question, slips, weakness[work], doubt, rng)
        for work, page in zip(weakness, _pages(worksheet.owner, list(weakness), layout, picture), strict=True)
        for question in questions
        if question.variant == work.variant
    )
    for work in weakness:
        tally(work)
    _as_plain_paper(works[0].pages.get())


def _as_plain_paper(page: Page) -> None:
    """Gives the page the lines that a photo of an exercise book has."""
    answers = list(page.answers.all())
    readings = [Reading(b"\x01" * len(each.text), each.text, bytes(len(each.text))) for each in answers]
    lines = [Line(Box(*each.box or ()), reading).as_dict() for each, reading in zip(answers, readings, strict=True)]
    page.scan = StoredScan(model_id="", lines=lines, match={str(a.question_id): [at] for at, a in enumerate(answers)})
    page.save(update_fields=["scan"])


def _give_a_blank(worksheet: Worksheet, picture: str) -> None:
    """As if the teacher had uploaded their own worksheet and were about to check its regions."""
    [page] = _pages(worksheet.owner, [None], worksheet.layouts.get(), picture)
    Upload.objects.filter(pk=page.upload_id).update(blank_for=worksheet)
    regions = Regions(tuple(Region(None, Box(0.1, row / 22, 0.5, (row + 0.8) / 22)) for row in range(1, 21)))
    worksheet.blanks.create(page=page, picture=_blank_page(), stored=regions.as_dict())


def _blank_page() -> bytes:
    jpeg = io.BytesIO()
    Image.new("L", (1654, 2339), 245).save(jpeg, "JPEG")
    return jpeg.getvalue()


def _pages(owner: User, works: Sequence[Work | None], layout: PrintedLayout, picture: str) -> list[Page]:
    batch = uuid4()
    uploads = Upload.objects.bulk_create(
        Upload(teacher=owner, batch=batch, name=f"IMG_{at}.jpg", page_count=1) for at in range(len(works))
    )
    return Page.objects.bulk_create(
        Page(upload=upload, work=work, layout=layout, state=Page.State.MARKED, picture=picture)
        for upload, work in zip(uploads, works, strict=True)
    )


def _answer(
    work: Work, page: Page, question: Question, known: Misspellings, weakness: float, doubt: float, rng: random.Random
) -> Answer:
    key, top = question.keys[0], question.number / 22
    slips = known.get(key, [key[:-1]])  # A retest also has words from the bank.
    text = "" if rng.random() < BLANK else rng.choice(slips) if rng.random() < weakness else key
    outcome = Outcome.RIGHT if text == key else Outcome.WRONG if text else Outcome.BLANK
    answer = Answer(work=work, question=question, page=page, box=[0.1, top, 0.5, top + 0.04], key=key, read_text=text)
    answer.outcome = answer.verdict = Outcome.REVIEW if text and rng.random() < doubt else outcome
    if answer.outcome == Outcome.RIGHT:
        answer.points, answer.letters = 1, key
    elif answer.outcome == Outcome.WRONG and rng.random() > UNSURE_LETTERS:
        answer.letters, answer.patterns = text, _patterns(key, text)
    elif text:
        answer.other_readings = list(slips[:3])
    return answer


@cache
def _patterns(key: str, written: str) -> list[str]:
    return diagnose(key, written).patterns


def multiply(times: int) -> None:
    """Copies every record, teachers included, until the SQLite database holds `times` as many."""
    tables = list(_tables())
    last = {model: model._base_manager.aggregate(last=models.Max("pk", default=0))["last"] for model in tables}
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        cursor.execute("pragma journal_mode = off")
        for model in tables:
            fields, table = model._meta.concrete_fields, model._meta.db_table
            cursor.execute(
                f"""with recursive copies(n) as (select 1 union all select n + 1 from copies where n + 1 < {times})
                insert into {table} ({", ".join(f'"{field.column}"' for field in fields)})
                select {", ".join(_copied(field, last) for field in fields)}
                from copies cross join {table} where {model._meta.pk.column} <= {last[model]}"""
            )
    connection.close()  # The next connection has Penmark's own settings again.


def _tables() -> Iterator[type[models.Model]]:
    yield User
    for app in ("worksheets", "gradebook"):
        yield from apps.get_app_config(app).get_models(include_auto_created=True)


def _copied(field: "models.Field[object, object]", last: Mapping[type[models.Model], int]) -> str:
    column = f'"{field.column}"'
    if isinstance(field, models.ForeignKey):
        return f"{column} + n * {last[field.target_field.model]}"
    if field.primary_key:
        return f"{column} + n * {last[field.model]}"
    if isinstance(field, models.UUIDField):
        return f"printf('%04x', n) || substr({column}, 5)"
    return f"{column} || '-' || n" if field.unique else column
