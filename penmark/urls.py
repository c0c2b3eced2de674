from django.urls import include, path

STEPS = ["accounts", "roster", "assigning", "intake", "marking", "insights"]

urlpatterns = [path("", include(f"gradebook.{step}.urls")) for step in STEPS]
