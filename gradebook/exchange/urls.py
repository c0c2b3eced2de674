from django.urls import path

from gradebook.exchange import export_views, roster_views

urlpatterns = [
    path("classes/new/", roster_views.add_students, name="new-class"),
    path("classes/<int:pk>/add/", roster_views.add_students, name="add-students"),
    path("classes/<int:pk>/export/", export_views.class_marks, name="export-class"),
    path("assignments/<int:pk>/export/", export_views.assignment_marks, name="export-assignment"),
]
