from django.apps.registry import Apps
from django.db import migrations, models


def note_spellings_let_pass(apps: Apps, schema_editor: object) -> None:
    """Until now only a teacher's decision said so. A copy of a question is known by its first key."""
    changes = apps.get_model("gradebook", "Change").objects.exclude(added_key="")
    added = {(keys[0], spelling) for keys, spelling in changes.values_list("answer__question__keys", "added_key")}
    questions = apps.get_model("worksheets", "Question").objects
    for pk, (first, *others) in list(questions.values_list("pk", "keys")):
        if let_pass := [key for key in others if (first, key) in added]:
            questions.filter(pk=pk).update(let_pass=let_pass)


class Migration(migrations.Migration):
    dependencies = [("worksheets", "0001_initial"), ("gradebook", "0001_initial")]

    operations = [
        migrations.AddField(model_name="question", name="let_pass", field=models.JSONField(default=list)),
        migrations.RunPython(note_spellings_let_pass, migrations.RunPython.noop),
    ]
