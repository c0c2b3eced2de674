from django.conf import settings
from django.urls import include, path

STEPS = [
    "accounts",
    "roster",
    "assigning",
    "blanks",
    "intake",
    "capture",
    "marking",
    "insights",
    "practice",
    "feedback",
    "exchange",
    "retraining",
    "privacy",
    "operating",
    "api",
]

urlpatterns = [path("", include(f"gradebook.{step}.urls")) for step in STEPS]
if settings.PENMARK_DEMO:
    urlpatterns.append(path("", include("gradebook.demo.urls")))

handler500 = "gradebook.operating.views.server_error"
