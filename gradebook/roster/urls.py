from django.urls import path

from gradebook.roster import class_views, views

urlpatterns = [
    path("", views.home, name="home"),
    path("classes/<int:pk>/settings/", views.class_settings, name="class-settings"),
    path("classes/<int:pk>/teachers/", class_views.class_teachers, name="class-teachers"),
    path("classes/<int:pk>/teachers/<int:teacher_id>/remove/", class_views.remove_teacher, name="remove-teacher"),
    path("classes/<int:pk>/move/", class_views.move_students, name="move-students"),
    path("archive/", class_views.archive, name="archive"),
    path("students/<int:pk>/edit/", views.edit_student, name="edit-student"),
]
