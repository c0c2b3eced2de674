from django.urls import path

from gradebook.insights import heatmap_views, views

urlpatterns = [
    path("classes/<int:pk>/", views.class_page, name="class"),
    path("students/<int:pk>/", views.student_page, name="student"),
    path("assignments/<int:pk>/heatmap/", heatmap_views.questions, name="question-heatmap"),
    path("assignments/<int:pk>/letters/", heatmap_views.words, name="word-heatmap"),
    path("classes/<int:pk>/patterns/", heatmap_views.patterns, name="pattern-heatmap"),
    path("classes/<int:pk>/letters/", heatmap_views.letters, name="letter-heatmap"),
    path("classes/<int:pk>/handwriting/", heatmap_views.evidence, name="evidence"),
]
