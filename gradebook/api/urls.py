from django.urls import include, path
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import ViewSetMixin

from gradebook.api import (
    assignments,
    exchange,
    heatmaps,
    intake,
    marking,
    pages,
    practice,
    retraining,
    roster,
    views,
    worksheets,
)

COLLECTIONS: dict[str, type[ViewSetMixin]] = {
    "classes": roster.Classes,
    "students": roster.Students,
    "worksheets": worksheets.Worksheets,
    "assignments": assignments.Assignments,
    "works": assignments.Works,
    "uploads": intake.Uploads,
    "pages": intake.Pages,
    "answers": marking.Answers,
    "corrections": marking.Corrections,
    "practices": practice.Practices,
    "models": retraining.Models,
    "runs": retraining.Runs,
}
router = SimpleRouter(trailing_slash=False, use_regex_path=False)
for prefix, viewset in COLLECTIONS.items():
    router.register(prefix, viewset, f"api-{prefix}")

version_1 = [
    *router.urls,
    path("me", views.me, name="api-me"),
    path("classes/<int:pk>/roster", exchange.import_roster, name="api-classes-roster"),
    path("classes/<int:pk>/marks", exchange.class_marks, name="api-classes-marks"),
    path("classes/<int:pk>/heatmaps/patterns", heatmaps.patterns, name="api-classes-patterns"),
    path("classes/<int:pk>/heatmaps/letters", heatmaps.letters, name="api-classes-letters"),
    path("assignments/<int:pk>/marks", exchange.assignment_marks, name="api-assignments-marks"),
    path("assignments/<int:pk>/heatmaps/questions", heatmaps.questions, name="api-assignments-questions"),
    path("assignments/<int:pk>/heatmaps/words", heatmaps.words, name="api-assignments-words"),
    path("", pages.browser, name="api-browser"),
    path("openapi.json", pages.schema, name="api-schema"),
    path("<path:rest>", views.nowhere, name="api-nowhere"),
]

urlpatterns = [
    path("api/v1/", include(version_1)),
    path("account/tokens/", pages.tokens, name="api-tokens"),
    path("account/tokens/<int:pk>/revoke/", pages.revoke, name="api-revoke-token"),
]
