"""The counts behind the four heatmaps. Only letters that are sure or confirmed are in them."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from gradebook.access import find
from gradebook.api.bodies import read, valid
from gradebook.insights.evidence import counted_answers, left_out, scripts
from gradebook.insights.heatmaps import troubling, wrong_rate
from gradebook.insights.letters import confusions, word_letters
from gradebook.insights.period import PeriodForm, class_works
from gradebook.insights.rates import Rate, pattern_rates, pooled
from gradebook.marking.models import Outcome
from gradebook.models import Assignment, SchoolClass, Work
from recognition.reader.rules import LANGUAGES

TAGS = ["heatmaps"]


class RateSerializer(serializers.Serializer):
    errors = serializers.IntegerField()  # type: ignore[assignment]
    chances = serializers.IntegerField()
    thin = serializers.BooleanField(help_text="Too few chances for a percentage to mean much.")


class QuestionRateSerializer(RateSerializer):
    number = serializers.IntegerField()


class MarkCellSerializer(serializers.Serializer):
    student = serializers.IntegerField()
    number = serializers.IntegerField()
    answer = serializers.IntegerField()
    outcome = serializers.ChoiceField(Outcome.choices)


class QuestionMapSerializer(serializers.Serializer):
    questions = QuestionRateSerializer(many=True)
    cells = MarkCellSerializer(many=True)


class LetterRateSerializer(RateSerializer):
    letter = serializers.CharField()


class WordRatesSerializer(serializers.Serializer):
    word = serializers.CharField()
    letters = LetterRateSerializer(many=True)
    misspellings = serializers.DictField(child=serializers.IntegerField(), help_text="How often each was written.")


class CountedSerializer(serializers.Serializer):
    left_out = serializers.IntegerField(help_text="Answers that are not counted, because their letters are not known.")


class WordMapSerializer(CountedSerializer):
    words = WordRatesSerializer(many=True)


class PeriodSerializer(serializers.Serializer):
    since = serializers.DateField(required=False, help_text="With no dates: the 12 weeks up to the last marked test.")
    until = serializers.DateField(required=False)
    language = serializers.ChoiceField(list(LANGUAGES), required=False, help_text="The last test's, if left out.")


class CoveredSerializer(CountedSerializer):
    since = serializers.DateField(allow_null=True)
    until = serializers.DateField(allow_null=True)
    language = serializers.CharField()


class PatternRateSerializer(RateSerializer):
    pattern = serializers.CharField()
    name = serializers.CharField()


class PatternCellSerializer(RateSerializer):
    student = serializers.IntegerField()
    pattern = serializers.CharField()


class PatternMapSerializer(CoveredSerializer):
    patterns = PatternRateSerializer(many=True, help_text="For the whole class, the commonest error first.")
    cells = PatternCellSerializer(many=True)


class SwapSerializer(RateSerializer):
    expected = serializers.CharField(help_text="Empty for an extra letter.")
    written = serializers.CharField(help_text="Empty for a letter left out.")


class LetterMapSerializer(CoveredSerializer):
    cells = SwapSerializer(many=True, help_text="The commonest first.")


@extend_schema(responses=QuestionMapSerializer, tags=TAGS)
@api_view()
def questions(request: Request, pk: int) -> Response:
    """Get students by questions."""
    answers = counted_answers(find(request, Assignment, pk).works.all()).order_by("work", "question__number")
    rows = answers.values_list("work__student", "question__number", "pk", "outcome")
    outcomes: dict[int, list[str]] = defaultdict(list)
    for _, number, _, outcome in rows:
        outcomes[number].append(outcome)
    totals = [{"number": number} | _counts(wrong_rate(outcomes[number])) for number in sorted(outcomes)]
    cells = [dict(zip(("student", "number", "answer", "outcome"), row, strict=True)) for row in rows]
    return Response({"questions": totals, "cells": cells})


@extend_schema(responses=WordMapSerializer, tags=TAGS)
@api_view()
def words(request: Request, pk: int) -> Response:
    """Get each word's errors, letter by letter."""
    works = find(request, Assignment, pk).works.all()
    found = [
        {
            "word": word.key,
            "letters": [{"letter": letter} | _counts(rate) for letter, rate in word.rates],
            "misspellings": dict(word.misspellings),
        }
        for word in word_letters(scripts(works))
    ]
    return Response(_unknown(works) | {"words": found})


@extend_schema(parameters=[PeriodSerializer], responses=PatternMapSerializer, tags=TAGS)
@api_view()
def patterns(request: Request, pk: int) -> Response:
    """Get students by spelling patterns."""
    works, covered = _period(request, pk)
    rates = pattern_rates(works)
    totals = pooled(rates.values())
    topics = troubling(totals)
    columns = [{"pattern": topic.id, "name": topic.pattern.name} | _counts(totals[topic]) for topic in topics]
    cells = [
        {"student": student, "pattern": topic.id} | _counts(own[topic])
        for student, own in sorted(rates.items())
        for topic in topics
        if topic in own
    ]
    return Response({**covered, "patterns": columns, "cells": cells})


@extend_schema(parameters=[PeriodSerializer], responses=LetterMapSerializer, tags=TAGS)
@api_view()
def letters(request: Request, pk: int) -> Response:
    """Get which letter is written for which."""
    works, covered = _period(request, pk)
    found = confusions(scripts(works))
    cells = [
        {"expected": expected, "written": written} | _counts(found.rate(expected, written))
        for (expected, written), _ in found.counts.most_common()
    ]
    return Response({**covered, "cells": cells})


def _period(request: Request, pk: int) -> tuple[QuerySet[Work], Mapping[str, object]]:
    works = class_works(find(request, SchoolClass, pk))
    read(PeriodSerializer, request.query_params)
    period = valid(PeriodForm(request.query_params, works))
    return period.works(), period.cleaned_data | _unknown(period.works())


def _counts(rate: Rate) -> dict[str, object]:
    return {"errors": rate.errors, "chances": rate.chances, "thin": rate.thin}


def _unknown(works: QuerySet[Work]) -> dict[str, object]:
    return {"left_out": sum(each.total for each in left_out(works))}
