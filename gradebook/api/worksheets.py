"""Worksheets and their keys."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.http import FileResponse
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from gradebook.access import teacher_of
from gradebook.api.bodies import Id, amended, errors_of, read, valid
from gradebook.api.errors import Conflict, as_conflict
from gradebook.api.views import PDF, Records
from gradebook.assigning.editing import delete_unused, save_key
from gradebook.assigning.giving import copy_worksheet, print_answer_copy
from gradebook.responses import pdf
from recognition.reader.rules import Kind
from worksheets.forms import DICTATION, NewWorksheetForm, QuestionForm, QuestionForms, SettingsForm
from worksheets.limits import MAX_ACCEPTED_ANSWERS, MAX_ANSWER_LENGTH, MAX_POINTS, MAX_QUESTIONS
from worksheets.models import Question, Worksheet


class QuestionSerializer(serializers.ModelSerializer):
    id = Id(required=False, help_text="Leave this out to add a question.")
    keys = serializers.ListField(
        child=serializers.CharField(max_length=MAX_ANSWER_LENGTH),
        min_length=1,
        max_length=MAX_ACCEPTED_ANSWERS,
        required=False,
        help_text="The accepted answers.",
    )
    points = serializers.IntegerField(min_value=1, max_value=MAX_POINTS, required=False)

    class Meta:
        model = Question
        fields = ["id", "variant", "number", *QuestionForm.Meta.fields]
        read_only_fields = ["variant", "number"]


class WorksheetSerializer(serializers.ModelSerializer):
    questions = QuestionSerializer(many=True, required=False, max_length=MAX_QUESTIONS)  # type: ignore[call-arg]

    class Meta:
        model = Worksheet
        fields = ["id", *SettingsForm.Meta.fields, "passage", "created", "questions"]
        read_only_fields = ["passage"]


class NewWorksheetSerializer(WorksheetSerializer):
    words = serializers.CharField(
        required=False, trim_whitespace=False, help_text="In place of `questions`: a list as it is typed on the page."
    )
    kind = serializers.ChoiceField([*map(str, Kind), DICTATION], required=False, help_text="How to read `words`.")

    class Meta(WorksheetSerializer.Meta):
        fields = [*WorksheetSerializer.Meta.fields, "words", "kind"]


class WorksheetFilter(filters.FilterSet):
    title = filters.CharFilter(lookup_expr="icontains", max_length=100, help_text="Part of the title.")

    class Meta:
        model = Worksheet
        fields = ["language"]


class Worksheets(Records[Worksheet]):
    model = Worksheet
    serializer_class = WorksheetSerializer
    filterset_class = WorksheetFilter

    def with_details(self, records: QuerySet[Worksheet]) -> QuerySet[Worksheet]:
        return records.prefetch_related(Prefetch("questions", Question.objects.order_by("variant", "number")))

    @extend_schema(request=NewWorksheetSerializer, responses={201: WorksheetSerializer})
    def create(self, request: Request) -> Response:
        """Make a worksheet, from `words` or from `questions`."""
        sent, new = read(NewWorksheetSerializer, request.data), Worksheet(owner=teacher_of(request))
        if ("words" in sent) == ("questions" in sent):
            raise ValidationError("Give either words or questions.")
        if "words" in sent:
            form = NewWorksheetForm(amended(SettingsForm, new, {"kind": Kind.SPELLING} | sent), instance=new)
            return self.show(valid(form).create(), 201)
        if "kind" in sent:
            raise ValidationError({"kind": "This goes with words. Give each question its own kind."})
        with transaction.atomic():
            settings = valid(SettingsForm(amended(SettingsForm, new, sent), instance=new))
            _save(settings, settings.save(), sent["questions"])
        return self.show(new, 201)

    def partial_update(self, request: Request, pk: int) -> Response:
        """Change the settings or the key, and mark again.

        Questions that are not named stay as they are. To remove one, set its `left_out`. Where students have their
        own questions, change one variant at a time.
        """
        worksheet, sent = self.get_object(), read(WorksheetSerializer, request.data, partial=True)
        settings = valid(SettingsForm(amended(SettingsForm, worksheet, sent), instance=worksheet))
        _save(settings, worksheet, sent.get("questions", []))
        return self.show(worksheet)

    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a worksheet that no class has been given."""
        with as_conflict():
            delete_unused(self.get_object())
        return Response(status=204)

    @extend_schema(request=None, responses={201: WorksheetSerializer})
    @action(["POST"], detail=True)
    def copy(self, request: Request, pk: int) -> Response:
        """Copy a worksheet."""
        with as_conflict():
            return self.show(copy_worksheet(self.get_object(), teacher_of(request)), 201)

    @extend_schema(responses=PDF)
    @action(detail=True, url_path="answers.pdf")
    def answers(self, request: Request, pk: int) -> FileResponse:
        """Print the teacher's copy, with the answers."""
        worksheet = self.get_object()
        if worksheet.personal:
            raise Conflict("Each student has their own words on this one. Print its assignment's read-out.pdf.")
        return pdf(print_answer_copy(worksheet, teacher_of(request)), f"{worksheet} answers")


def _save(settings: SettingsForm, worksheet: Worksheet, changes: Sequence[Mapping[str, object]]) -> None:
    """Fills in the key page's forms: one for each question of the variant, then one for each new question."""
    questions = list(worksheet.questions.order_by("variant", "number"))
    named = {change["id"]: at for at, change in enumerate(changes) if "id" in change}
    variant = next((each.variant for each in [*(q for q in questions if q.pk in named), *questions]), 0)
    held = {each.pk: each for each in questions if each.variant == variant}
    for at, change in enumerate(changes):
        if "id" in change and (change["id"] not in held or named[change["id"]] != at):
            raise ValidationError(
                {f"questions.{at}.id": "Name questions of this worksheet, each once, in one variant."}
            )
    rows = [(each, named.get(pk)) for pk, each in held.items()]
    rows += [(Question(keys=[]), at) for at, change in enumerate(changes) if "id" not in change]

    data: dict[str, object] = {"questions-INITIAL_FORMS": len(held), "questions-TOTAL_FORMS": len(rows)}
    for row, (question, sent_at) in enumerate(rows):
        fields = amended(QuestionForm, question, {} if sent_at is None else changes[sent_at]) | {"id": question.pk}
        fields["keys"] = QuestionForm.base_fields["keys"].prepare_value(fields["keys"])
        data |= {f"questions-{row}-{name}": value for name, value in fields.items()}
        data[f"initial-questions-{row}-keys"] = str(question)
    forms = QuestionForms(data, instance=worksheet, queryset=worksheet.questions.filter(variant=variant))
    for form in forms:
        form.empty_permitted = False  # The page has spare rows, but nobody sends one by design.
    if not forms.is_valid():
        problems = {"questions": list(map(str, forms.non_form_errors()))}
        for form, (question, sent_at) in zip(forms, rows, strict=False):
            place = f"questions.{sent_at}" if sent_at is not None else f"questions.id={question.pk}"
            problems |= {f"{place}.{name}": errors for name, errors in errors_of(form).items()}
        raise ValidationError(problems)
    save_key(settings, forms, variant)
