from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from gradebook.feedback.guessing import NoCardError, remember_browser, scanned_card, typed_card
from gradebook.feedback.notes import Feedback, Note, feedback_on, mastered_words, released_works
from gradebook.feedback.sessions import end_session, for_students, start_session, student_page
from gradebook.marking.handwriting import crop_response
from gradebook.models import Answer, Student, Work
from gradebook.spelling.edits import MAX_LETTERS
from recognition.reader.verdict import Verdict, judge_text

LONGEST_TRY = MAX_LETTERS // 2  # Above the longest key.


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "feedback/sign_in.html")
    token, code = request.POST.get("token", ""), request.POST.get("code", "")[:40]
    try:
        card = scanned_card(token) if token else typed_card(request, code)
    except NoCardError as error:
        if "card" in request.session:
            end_session(request)  # The tablet has changed hands.
        return render(request, "feedback/sign_in.html", {"problem": error, "code": code}, status=error.status)
    start_session(request, card)
    response = redirect("me")
    remember_browser(response, card)
    return response


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    end_session(request)
    return redirect("student-sign-in")


@for_students
def home(request: HttpRequest, student: Student) -> HttpResponse:
    works = _own_works(student)
    context = {"tests": feedback_on(works), "mastered": _mastered(works)}
    return student_page(request, student, "home", context)


@for_students
def work(request: HttpRequest, student: Student, pk: int) -> HttpResponse:
    works = _own_works(student)
    context = {"feedback": _only(works.filter(pk=pk)), "mastered": _mastered(works)}
    return student_page(request, student, "work", context)


@for_students
def handwriting(request: HttpRequest, student: Student, pk: int) -> HttpResponse:
    answer = get_object_or_404(Answer.objects.select_related("page"), pk=pk, work__in=_own_works(student))
    return crop_response(answer)


@for_students
def try_again(request: HttpRequest, student: Student, pk: int) -> HttpResponse:
    """Look, cover, type, check. Nothing is stored: a word seen a moment ago is no sign of mastery."""
    note, later = _missed_word(student, pk)
    if request.method != "POST":
        return student_page(request, student, "try", {"note": note, "longest": LONGEST_TRY})
    judgement = judge_text(request.POST.get("typed", "")[:LONGEST_TRY], note.question.own_keys, note.rules)
    right = judgement.verdict == Verdict.RIGHT
    comparison = note.compare(None if right else judgement.text[:LONGEST_TRY])
    context = {"note": note, "later": later, "typed": judgement.text, "right": right, "comparison": comparison}
    return student_page(request, student, "_checked", context)


@for_students
def listen(request: HttpRequest, student: Student, pk: int) -> HttpResponse:
    note, _ = _missed_word(student, pk)
    if not note.exercises.pairs:
        raise Http404
    return student_page(request, student, "listen", {"note": note})


def _own_works(student: Student) -> QuerySet[Work]:
    """With what was handed back in their earlier classes."""
    return released_works(student.records())


def _mastered(works: QuerySet[Work]) -> list[str]:
    return list(dict.fromkeys(word for words in mastered_words(works).values() for word in words))


def _only(works: QuerySet[Work]) -> Feedback:
    if not (found := feedback_on(works)):
        raise Http404
    return found[0]


def _missed_word(student: Student, answer_id: int) -> tuple[Note, list[Note]]:
    """With the missed words that follow it in the same test."""
    words = [note for note in _only(_own_works(student).filter(answers=answer_id)).missed if not note.is_number]
    for at, note in enumerate(words):
        if note.answer and note.answer.pk == answer_id:
            return note, words[at + 1 :]
    raise Http404
