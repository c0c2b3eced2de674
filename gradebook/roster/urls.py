from django.urls import path

from gradebook.roster import views

urlpatterns = [
    path("", views.home, name="home"),
    path("classes/new/", views.add_students, name="new-class"),
    path("classes/<int:pk>/add/", views.add_students, name="add-students"),
    path("classes/<int:pk>/settings/", views.class_settings, name="class-settings"),
    path("classes/<int:pk>/remove/", views.remove_class, name="remove-class"),
    path("students/<int:pk>/edit/", views.edit_student, name="edit-student"),
    path("students/<int:pk>/remove/", views.remove_student, name="remove-student"),
]
