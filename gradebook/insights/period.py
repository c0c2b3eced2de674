"""The dates, and the language, that a dashboard covers."""

from datetime import date, timedelta

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Max, QuerySet
from django.http import QueryDict

from gradebook.models import SchoolClass, Work
from recognition.reader.rules import LANGUAGES

RECENT, TERM = timedelta(weeks=4), timedelta(weeks=12)
SPANS = {"Last 4 weeks": RECENT, "Last 12 weeks": TERM}


def first_day(span: timedelta, latest: date) -> date:
    """Periods end at the last marked test rather than today, so that a holiday does not empty the page."""
    return date.fromordinal(max(1, latest.toordinal() - span.days + 1))


def class_works(school_class: SchoolClass) -> QuerySet[Work]:
    return Work.objects.filter(assignment__school_class=school_class, student__has_left=False)


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class PeriodForm(forms.Form):
    """An empty date sets no limit. With no dates at all, it is the twelve weeks up to the last marked test."""

    since = _day("From")
    until = _day("To")
    language = forms.ChoiceField(choices=LANGUAGES)

    def __init__(self, asked: QueryDict, works: QuerySet[Work]) -> None:
        self.all_works = works
        marked = works.filter(handed_in=True, excused=False).values_list("assignment__worksheet__language")
        self.latest: dict[str, date] = dict(marked.annotate(day=Max("assignment__date")).order_by("-day"))
        language = asked.get("language") or next(iter(self.latest), "en")
        default = "" if "until" in asked else self._start(language, TERM)
        chosen = {"since": asked.get("since", default), "until": asked.get("until", ""), "language": language}
        super().__init__(chosen, label_suffix="")
        if len(self.latest) > 1:
            self.fields["language"] = forms.ChoiceField(
                choices={code: name for code, name in LANGUAGES.items() if code in self.latest or code == language}
            )
        else:
            self.fields["language"].widget = forms.HiddenInput()

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            raise ValidationError("The first date is after the last.")

    def works(self) -> QuerySet[Work]:
        if not self.is_valid():
            return self.all_works.none()
        return self.all_works.filter(
            assignment__date__range=(self.cleaned_data["since"] or date.min, self.cleaned_data["until"] or date.max),
            assignment__worksheet__language=self.cleaned_data["language"],
        )

    def query(self) -> dict[str, str]:
        return {name: self.data[name] for name in self.fields}

    def shortcuts(self) -> dict[str, str]:
        """The first day of some usual periods, by their names."""
        return {name: self._start(self.data["language"], span) for name, span in SPANS.items()} | {"Everything": ""}

    def _start(self, language: str, span: timedelta) -> str:
        return first_day(span, self.latest[language]).isoformat() if language in self.latest else ""
