from django import forms
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm, UsernameField
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.db.models.functions import Lower


def _password(label: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, strip=False, widget=widget)


class FirstAccountForm(UserCreationForm):
    username = UsernameField(max_length=150, help_text="No spaces.")
    password1 = _password("Password", "At least 8 characters.")
    password2 = _password("Password again")


class NewPasswordForm(SetPasswordForm):
    new_password1 = _password("New password", "At least 8 characters.")
    new_password2 = _password("New password again")


class ChangePasswordForm(NewPasswordForm, PasswordChangeForm):
    pass


class InviteForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "is_superuser"]
        field_classes = {"username": UsernameField}
        labels = {"is_superuser": "Make them an admin"}
        help_texts = {"username": "What they will sign in as. No spaces.", "is_superuser": ""}

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exists():
            raise ValidationError("There is already a teacher with that username.")
        return username


def all_teachers() -> QuerySet[User]:
    return User.objects.order_by("-is_active", Lower("username"))


class TeacherChoice(forms.Form):
    teacher = forms.ModelChoiceField(all_teachers().filter(is_active=True), empty_label="Choose a teacher")

    def leaving_out(self, teachers: QuerySet[User]) -> "TeacherChoice":
        field = self.fields["teacher"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = all_teachers().filter(is_active=True).exclude(pk__in=teachers.values("pk"))
        return self
