import sys

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.http import require_safe

from gradebook.access import admin_only
from gradebook.operating.heartbeat import ALIVE
from gradebook.operating.models import Worker
from gradebook.operating.status import report
from gradebook.operating.trouble import TROUBLES, trouble_behind

ADVICE = "What you sent was not saved. Tell whoever looks after Penmark, then send it again."


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Whether this server can answer teachers. With ?marking, also whether a worker is able to mark."""
    try:
        User.objects.exists()
        well = "marking" not in request.GET or Worker.objects.filter(ALIVE, trouble="").exists()
    except TROUBLES:
        well = False
    return HttpResponse("ok\n" if well else "unavailable\n", content_type="text/plain", status=200 if well else 503)


@admin_only
@require_safe
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "operating/status.html", report())


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles an exception, from any view or middleware. It must not use the database."""
    if not (trouble := trouble_behind(sys.exception())):
        return defaults.server_error(request)
    advice = "Try again in a minute." if request.method == "GET" else ADVICE
    if "text/html" in request.headers.get("Accept", ""):
        page = render_to_string("operating/trouble.html", {"cause": trouble.cause, "advice": advice})
        return HttpResponse(page, status=trouble.status)
    return JsonResponse({"problem": f"{trouble.cause} {advice}"}, status=trouble.status)
