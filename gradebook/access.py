"""Who may see what. Every view finds its records through here, so another teacher's are simply not found."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from gradebook.models import Answer, Assignment, Change, Page, Practice, SchoolClass, Sheet, Student, Work
from worksheets.models import Worksheet

M = TypeVar("M", bound=Model)
P = ParamSpec("P")
R = TypeVar("R")

PATH_TO_CLASS: dict[type[Model], str] = {
    SchoolClass: "pk",
    Student: "school_class",
    Assignment: "school_class",
    Practice: "school_class",
    Work: "assignment__school_class",
    Sheet: "work__assignment__school_class",
    Answer: "work__assignment__school_class",
    Change: "answer__work__assignment__school_class",
}


def teacher_of(request: HttpRequest) -> User:
    return cast(User, request.user)  # LoginRequiredMiddleware has turned everyone else away.


def admin_only(view: Callable[Concatenate[HttpRequest, P], R]) -> Callable[Concatenate[HttpRequest, P], R]:
    @wraps(view)
    def guarded(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if not teacher_of(request).is_superuser:
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded


def visible(model: type[M], teacher: User) -> QuerySet[M]:
    classes = SchoolClass.objects.filter(teachers=teacher).values("pk")
    if model is Worksheet:
        reach = Q(owner=teacher) | Q(pk__in=Assignment.objects.filter(school_class__in=classes).values("worksheet"))
    elif model is Page:  # By a join rather than a subquery, this would scan the whole school's pages.
        reach = Q(work__in=visible(Work, teacher)) | Q(work=None, upload__teacher=teacher, upload__blank_for=None)
    else:
        reach = Q(**{f"{PATH_TO_CLASS[model]}__in": classes})
    return model._default_manager.filter(reach)


def current_classes(teacher: User) -> QuerySet[SchoolClass]:
    return visible(SchoolClass, teacher).filter(archived=None)


def managed(model: type[M], teacher: User) -> QuerySet[M]:
    """Whom a teacher may share, move, archive, export or delete. An admin does so for the whole school."""
    return model._default_manager.all() if teacher.is_superuser else visible(model, teacher)


def find_managed(request: HttpRequest, model: type[M], pk: int) -> M:
    return get_object_or_404(managed(model, teacher_of(request)), pk=pk)


def find(request: HttpRequest, model: type[M], pk: int, *related: str) -> M:
    records = visible(model, teacher_of(request))
    return get_object_or_404(records.select_related(*related) if related else records, pk=pk)
