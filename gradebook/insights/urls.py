from django.urls import path

from gradebook.insights import views

urlpatterns = [
    path("classes/<int:pk>/", views.class_page, name="class"),
]
