from axes.utils import reset as end_lockout
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare

from gradebook.access import teacher_of
from gradebook.accounts.forms import ChangePasswordForm, FirstAccountForm, NewPasswordForm
from gradebook.accounts.setup import needs_setup, setup_code
from gradebook.privacy import audit

BACKEND = "django.contrib.auth.backends.ModelBackend"


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if not needs_setup():
        return redirect("home")
    if not constant_time_compare(request.GET.get("code", ""), setup_code()):
        return render(request, "accounts/setup.html", status=403 if request.GET or request.POST else 200)
    form = FirstAccountForm(request.POST or None)
    if form.is_valid():
        form.instance.is_superuser = form.instance.is_staff = True
        login(request, form.save(), backend=BACKEND)
        audit.record(form.instance, "set Penmark up")
        return redirect("new-class")
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponseBase:
    if needs_setup():
        return redirect("setup")
    response = LoginView.as_view(template_name="accounts/sign_in.html")(request)
    if request.method == "POST" and response.status_code == 302:
        audit.record(teacher_of(request), "signed in")
    return response


class SetPassword(PasswordResetConfirmView):
    """Where an invitation or a reset leads. Django's token lasts three days, and dies when the password changes."""

    template_name = "accounts/set_password.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("home")
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def get_user(self, uidb64: str) -> User | None:
        teacher = super().get_user(uidb64)
        return teacher if isinstance(teacher, User) and teacher.is_active else None

    def form_valid(self, form: SetPasswordForm) -> HttpResponse:
        response = super().form_valid(form)
        end_lockout(username=self.request.user.get_username())
        audit.record(teacher_of(self.request), "set their password by a link")
        return response


def account(request: HttpRequest) -> HttpResponse:
    teacher = teacher_of(request)
    form = ChangePasswordForm(teacher, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        audit.record(teacher, "changed their password")
        messages.success(request, "Your password is changed, and you are signed out everywhere else.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})
