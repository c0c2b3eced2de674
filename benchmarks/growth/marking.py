"""Changing a key, and reviewing answers."""

import json
import re

from benchmarks.growth.desk import STUDENTS, Desk, marked_class
from benchmarks.growth.trials import API, PAGES, Trial, case, expect
from gradebook.marking.queue import waiting
from gradebook.models import Answer, Assignment, SchoolClass


def latest_test(school_class: SchoolClass) -> Assignment:
    return school_class.assignments.filter(practices=None)[0]


@case(STUDENTS, "students, with five new keys", PAGES, API)
def change_key(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    worksheet = latest_test(school_class).worksheet
    questions = list(worksheet.questions.all())
    changed = {each.pk: each.keys[0] + "s" for each in questions[:5]}
    fields: dict[str, object] = {"title": worksheet.title, "language": "en", "punctuation": worksheet.punctuation}
    fields |= {
        "accents_count": "on",
        "questions-TOTAL_FORMS": len(questions),
        "questions-INITIAL_FORMS": len(questions),
    }
    for at, each in enumerate(questions):
        row = {"id": each.pk, "keys": changed.get(each.pk, each.keys[0]), "kind": each.kind, "points": each.points}
        fields |= {f"questions-{at}-{name}": value for name, value in row.items()}
        fields[f"initial-questions-{at}-keys"] = each.keys[0]
    with trial.timed():
        if desk.is_api:
            keys = [{"id": pk, "keys": [key]} for pk, key in changed.items()]
            desk.call("patch", f"worksheets/{worksheet.pk}", {"questions": keys})
        else:
            desk.form(f"worksheets/{worksheet.pk}/edit/", fields)
    expect(set(Answer.objects.filter(question__in=changed).values_list("question", "key")), set(changed.items()))


@case(STUDENTS, "students, with a month's marks", PAGES, API)
def change_variety(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    wrong = Answer.objects.filter(outcome="wrong", letters__isnull=False)
    wrong.update(patterns=["stale"])
    fields = {"name": school_class.name, "variety": "american", "paper": school_class.paper}
    with trial.timed():
        if desk.is_api:
            desk.call("patch", f"classes/{school_class.pk}", fields)
        else:
            desk.form(f"classes/{school_class.pk}/settings/", fields)
    expect((wrong.exists(), wrong.filter(patterns=["stale"]).exists()), (True, False))


@case(STUDENTS, "students", PAGES, API)
def review(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    test = latest_test(school_class)
    with trial.timed():
        if desk.is_api:
            shown = len(desk.call("get", f"answers?assignment={test.pk}&queue=marks&limit=1000")["results"])
        else:
            shown = len(re.findall(rb'"version":', desk.get(f"assignments/{test.pk}/review/")))
    expect(shown, waiting(test, letters=False).count())


@case(STUDENTS, "answers in one decision", PAGES, API)
def correct(trial: Trial) -> None:
    desk = Desk(trial, school_class := marked_class(trial.size))
    test = latest_test(school_class)
    seen = dict(Answer.objects.filter(work__assignment=test, question__number=1).values_list("pk", "version"))
    decision = {"action": "accept-all", "text": "another"}
    with trial.timed():
        if desk.is_api:
            answers = [{"id": pk, "version": version} for pk, version in seen.items()]
            changes = desk.call("post", "corrections", {**decision, "answers": answers})["corrections"]
        else:
            fields = {**decision, "answer": [f"{pk}:{version}" for pk, version in seen.items()]}
            changes = json.loads(desk.form(f"assignments/{test.pk}/review/settle/", fields))["changes"]
    expect((len(changes), Answer.objects.filter(pk__in=seen, outcome="right").count()), (len(seen), len(seen)))
