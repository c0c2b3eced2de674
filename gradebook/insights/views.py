from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from gradebook.access import find
from gradebook.assigning.giving import with_totals
from gradebook.models import SchoolClass


def class_page(request: HttpRequest, pk: int) -> HttpResponse:
    school_class = find(request, SchoolClass, pk)
    context = {"school_class": school_class, "assignments": with_totals(school_class.assignments.all())}
    return render(request, "insights/class.html", context)
