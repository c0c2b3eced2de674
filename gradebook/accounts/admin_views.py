from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Count, F, Q
from django.db.models.functions import Lower
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from gradebook.access import admin_only, teacher_of
from gradebook.accounts import staff
from gradebook.accounts.forms import InviteForm, TeacherChoice, all_teachers
from gradebook.address import shared_address
from gradebook.models import SchoolClass
from gradebook.responses import refusals_shown


@admin_only
def hub(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/admin.html")


@admin_only
def teachers(request: HttpRequest) -> HttpResponse:
    form = InviteForm(request.POST or None)
    if form.is_valid():
        return _show_link(request, form.instance, staff.invite(teacher_of(request), form.instance))
    listed = all_teachers().annotate(teaches=Count("classes", filter=Q(classes__archived=None)))
    return render(request, "accounts/teachers.html", {"form": form, "teachers": listed})


@admin_only
def teacher(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(User, pk=pk)
    form = TeacherChoice(request.POST or None).leaving_out(User.objects.filter(pk=pk))
    if form.is_valid():
        successor = form.cleaned_data["teacher"]
        staff.hand_over(teacher_of(request), shown, successor)
        messages.success(request, f"{successor} now has the classes, worksheets and tray of {shown}.")
        return redirect("teacher", pk)
    return render(request, "accounts/teacher.html", {"teacher": shown, "classes": shown.classes.all(), "form": form})


@admin_only
@require_POST
def change_teacher(request: HttpRequest, pk: int) -> HttpResponse:
    admin, changed = teacher_of(request), get_object_or_404(User, pk=pk)
    with refusals_shown(request):
        match request.POST.get("choice"):
            case "link":
                return _show_link(request, changed, staff.reset_password(admin, changed))
            case "deactivate":
                staff.deactivate(admin, changed)
            case "reactivate":
                staff.reactivate(admin, changed)
            case "promote" | "demote" as choice:
                staff.set_admin(admin, changed, choice == "promote")
            case _:
                raise Http404
        if changed == admin:
            return redirect("home")
    return redirect("teacher", pk)


@admin_only
def all_classes(request: HttpRequest) -> HttpResponse:
    classes = SchoolClass.objects.annotate(size=Count("students", filter=Q(students__has_left=False)))
    ordered = classes.order_by(F("archived").desc(nulls_first=True), Lower("name"), "pk").prefetch_related("teachers")
    return render(request, "accounts/classes.html", {"page": Paginator(ordered, 100).get_page(request.GET.get("page"))})


def _show_link(request: HttpRequest, teacher: User, path: str) -> HttpResponse:
    """Shown once and stored nowhere."""
    link = shared_address() + path if shared_address() else request.build_absolute_uri(path)
    days = settings.PASSWORD_RESET_TIMEOUT // (24 * 3600)
    context = {"teacher": teacher, "link": link, "days": days, "only_here": not shared_address()}
    return render(request, "accounts/link.html", context)
