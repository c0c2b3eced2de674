from dataclasses import asdict
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from gradebook.access import teacher_of
from gradebook.address import shared_address
from gradebook.capture import phones, shots
from gradebook.capture.shots import Camera
from gradebook.models import Page

SHUT_OUT = "This phone's time is up. Show a new code on the computer, and scan it."
USED_CODE = "That code has been used or has run out. Show a new one on the computer, and scan it."


def capture(request: HttpRequest, key: UUID) -> HttpResponse:
    return render(request, "capture/capture.html", {"key": key})


@require_POST
def teacher_shots(request: HttpRequest, key: UUID) -> HttpResponse:
    return _answer(request, Camera(teacher_of(request), key))


def pairing(request: HttpRequest, key: UUID) -> HttpResponse:
    """The computer's side: the QR code, then the phone's pages as they arrive."""
    teacher = teacher_of(request)
    if request.method == "POST":
        if "end" in request.POST:
            phones.end(teacher, key)
            return redirect("batch", key)
        if shared_address():
            phones.invite(teacher, key)
        return redirect("pairing", key)
    phone = phones.allowed().filter(teacher=teacher, batch=key).first()
    tally = Page.objects.filter(upload__batch=key, upload__teacher=teacher).values("state").annotate(count=Count("pk"))
    seen = f"{phone and (phone.pk, phone.joined)} {list(tally.order_by('state').values_list('state', 'count'))}"
    if request.GET.get("seen") == seen:
        return HttpResponse(status=204)
    code = phones.qr_image(phone) if phone and not phone.joined else ""
    context = {"key": key, "phone": phone, "code": code, "address": shared_address(), "seen": seen}
    if "seen" in request.GET:
        return trigger_client_event(render(request, "capture/_pairing.html", context), "file-sent")
    return render(request, "capture/pairing.html", context)


@login_not_required
def phone_page(request: HttpRequest) -> HttpResponse:
    return render(request, "capture/phone.html")


# A phone has no cookie for another site to borrow. Its token comes in a header that only its own page can set.
@login_not_required
@csrf_exempt
@require_POST
def phone_join(request: HttpRequest) -> HttpResponse:
    token = phones.join(request.headers.get("Phone-Token", ""))
    return JsonResponse({"token": token}) if token else JsonResponse({"problem": USED_CODE}, status=403)


@login_not_required
@csrf_exempt
@require_POST
def phone_shots(request: HttpRequest) -> HttpResponse:
    if phone := phones.joined(request.headers.get("Phone-Token", "")):
        return _answer(request, Camera(phone.teacher, phone.batch, phone))
    return JsonResponse({"problem": SHUT_OUT}, status=403)


def _answer(request: HttpRequest, camera: Camera) -> HttpResponse:
    """Takes a new `photo`, or is asked after an earlier `shot`, perhaps with a `choice` about it."""
    if "photo" in request.FILES:
        try:
            shot = shots.take(camera, request.FILES.getlist("photo")[0])
        except shots.RefusedError as error:
            return JsonResponse({"problem": str(error)}, status=400)
    else:
        try:
            shot = get_object_or_404(camera.shots(), pk=UUID(request.POST.get("shot", "")))
        except ValueError as error:
            raise Http404 from error
        if choice := request.POST.get("choice"):
            shots.choose(camera, shot, choice)
    return JsonResponse({"shot": shot.pk} | asdict(shots.report(camera, shot)))
