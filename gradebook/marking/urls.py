from django.urls import path

from gradebook.marking import review_views, views

urlpatterns = [
    path("work/<int:pk>/", views.student_work, name="work"),
    path("work/<int:pk>/questions/<int:question_id>/", views.correct, name="correct"),
    path("answers/<int:pk>/handwriting.jpg", views.handwriting, name="handwriting"),
    path("assignments/<int:pk>/questions/<int:number>/", views.question_answers, name="question"),
    path("assignments/<int:pk>/review/", review_views.review, name="review"),
    path("assignments/<int:pk>/review/summary/", review_views.review_summary, name="review-summary"),
    path("assignments/<int:pk>/review/settle/", review_views.settle_group, name="settle-group"),
    path("assignments/<int:pk>/review/undo/", review_views.undo_changes, name="undo"),
]
