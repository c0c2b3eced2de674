from django.contrib import messages
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from gradebook.access import find
from gradebook.feedback.cards import print_cards, students_address
from gradebook.feedback.forms import CommentForm
from gradebook.feedback.printing import print_reports, print_slips
from gradebook.models import Assignment, Card, SchoolClass, Student, Work
from gradebook.responses import pdf, refusals_shown


@require_POST
def release(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = find(request, Assignment, pk)
    assignment.released = "released" in request.POST
    assignment.save(update_fields=["released"])
    return redirect(assignment)


@require_POST
def comment(request: HttpRequest, pk: int) -> HttpResponse:
    work, form = find(request, Work, pk), CommentForm(request.POST)
    if form.is_valid():
        work.comment = form.cleaned_data["comment"]
        work.save(update_fields=["comment"])
    return render(request, "feedback/_comment_saved.html", {"problems": form.errors.get("comment")})


def slips(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    assignment = find(request, Assignment, pk, "worksheet", "school_class")
    with refusals_shown(request):
        return pdf(print_slips(assignment), f"{assignment} - feedback")
    return redirect(assignment)


def cards_and_reports(request: HttpRequest, pk: int) -> HttpResponse:
    school_class = find(request, SchoolClass, pk)
    with_marks = school_class.assignments.filter(works__handed_in=True).select_related("worksheet").distinct()
    context = {
        "school_class": school_class,
        "students": school_class.current_students().select_related("card"),
        "address": students_address(),
        "latest": with_marks[:5],
        "unreleased": with_marks.filter(released=False),
    }
    return render(request, "feedback/cards.html", context)


def class_cards(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    school_class = find(request, SchoolClass, pk)
    return _cards(school_class, school_class.current_students())


def student_card(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    school_class = find(request, Student, pk, "school_class").school_class
    return _cards(school_class, school_class.current_students().filter(pk=pk))


def _cards(school_class: SchoolClass, students: QuerySet[Student]) -> FileResponse | HttpResponse:
    if not (students and students_address()):
        return redirect("cards", school_class.pk)  # Which says why.
    return pdf(print_cards(school_class, students), f"{school_class} - sign-in cards")


@require_POST
def cancel_card(request: HttpRequest, pk: int) -> HttpResponse:
    student = find(request, Student, pk)
    Card.objects.filter(student=student).delete()
    messages.success(request, f"The card of {student} no longer works. Print a new one when you are ready.")
    return redirect("cards", student.school_class_id)


@require_POST
def cancel_class_cards(request: HttpRequest, pk: int) -> HttpResponse:
    Card.objects.filter(student__school_class=find(request, SchoolClass, pk)).delete()
    messages.success(request, "None of this class's cards works any more. Print new ones when you are ready.")
    return redirect("cards", pk)


def class_reports(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    school_class = find(request, SchoolClass, pk)
    if not (students := list(school_class.current_students())):
        return redirect("cards", pk)
    return pdf(print_reports(school_class, students), f"{school_class} - reports")


def student_report(request: HttpRequest, pk: int) -> FileResponse:
    student = find(request, Student, pk, "school_class")
    return pdf(print_reports(student.school_class, [student]), f"{student} - report")
