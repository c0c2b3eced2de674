"""The API's own pages: a teacher's tokens, the schema, and a browser for it."""

from functools import cache

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from drf_spectacular.generators import SchemaGenerator

from gradebook.access import teacher_of
from gradebook.api.models import Token
from gradebook.privacy import audit

MOST_TOKENS = 20


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        help_texts = {"name": "Such as “Office scanner”, so that you know later which one to revoke."}


def tokens(request: HttpRequest) -> HttpResponse:
    teacher, form, secret = teacher_of(request), TokenForm(request.POST or None), ""
    if form.is_valid() and teacher.api_tokens.count() >= MOST_TOKENS:
        form.add_error(None, f"You have {MOST_TOKENS} tokens already. Revoke one first.")
    if form.is_valid():
        # Shown at once rather than after a redirect, which would leave the secret in a cookie or the session.
        secret, form = Token.issue(teacher, form.cleaned_data["name"]), TokenForm()
        audit.record(teacher, "made an API token")
    return render(request, "api/tokens.html", {"form": form, "secret": secret, "tokens": teacher.api_tokens.all()})


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(teacher_of(request).api_tokens, pk=pk)
    token.delete()
    audit.record(teacher_of(request), "revoked an API token")
    messages.success(request, f"“{token}” no longer works.")
    return redirect("api-tokens")


def browser(request: HttpRequest) -> HttpResponse:
    return render(request, "api/browser.html")


@login_not_required  # It holds nothing of a school's, and code generators fetch it bare.
@require_safe
def schema(request: HttpRequest) -> JsonResponse:
    return JsonResponse(_schema())


@cache
def _schema() -> dict[str, object]:
    return SchemaGenerator().get_schema(public=True)
