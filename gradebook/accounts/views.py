from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from gradebook.access import teacher_of
from gradebook.accounts.setup import needs_setup, setup_code


def account_form(request: HttpRequest) -> UserCreationForm:
    form: UserCreationForm = UserCreationForm(request.POST or None)
    form.fields["username"].help_text = "No spaces."
    form.fields["password1"].help_text = "At least 8 characters."
    form.fields["password2"].label, form.fields["password2"].help_text = "Password again", ""
    return form


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if not needs_setup():
        return redirect("home")
    if not constant_time_compare(request.GET.get("code", ""), setup_code()):
        return render(request, "accounts/setup.html", status=403 if request.GET or request.POST else 200)
    form = account_form(request)
    if form.is_valid():
        form.instance.is_superuser = form.instance.is_staff = True
        login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponseBase:
    if needs_setup():
        return redirect("setup")
    return LoginView.as_view(template_name="accounts/sign_in.html")(request)


def teachers(request: HttpRequest) -> HttpResponse:
    if not teacher_of(request).is_superuser:
        raise PermissionDenied
    form = account_form(request)
    if form.is_valid():
        messages.success(request, f"{form.save()} can now sign in.")
        return redirect("teachers")
    return render(request, "accounts/teachers.html", {"form": form, "teachers": User.objects.order_by("username")})
