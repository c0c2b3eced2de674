import click


@click.command()
@click.argument("username", required=False)
def command(username: str | None) -> None:
    """Set a password, for an admin who is locked out."""
    from penmark.startup import start_django

    start_django()
    from axes.utils import reset as end_lockout
    from django.contrib.auth.models import User
    from django.db import DatabaseError

    from gradebook.accounts.forms import NewPasswordForm
    from gradebook.accounts.staff import shut_out
    from gradebook.privacy import audit

    try:
        active = {each.username: each for each in User.objects.filter(is_active=True).order_by("username")}
    except DatabaseError as error:
        raise click.ClickException("Found no accounts. Use the same settings as `penmark serve` has.") from error
    admins = [name for name, each in active.items() if each.is_superuser]
    teacher = active.get(username or (admins[0] if len(admins) == 1 else ""))
    if teacher is None:
        raise click.ClickException(f"Name an active teacher. The admins are: {', '.join(admins) or 'none yet'}.")
    typed = click.prompt(f"New password for {teacher}", hide_input=True, confirmation_prompt=True)
    form = NewPasswordForm(teacher, {"new_password1": typed, "new_password2": typed})
    if not form.is_valid():
        raise click.ClickException(" ".join(str(each) for errors in form.errors.values() for each in errors))
    form.save()
    shut_out(teacher)
    end_lockout(username=teacher.username)
    audit.record(None, "was used on the server to set the password of", teacher)
    click.echo(f"{teacher} can sign in with it now.")
