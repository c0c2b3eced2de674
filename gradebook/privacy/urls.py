from django.urls import path

from gradebook.privacy import views

urlpatterns = [
    path("admin/privacy/", views.privacy, name="privacy"),
    path("admin/log/", views.audit_log, name="audit-log"),
    path("students/<int:pk>/everything.zip", views.export_student, name="export-student"),
    path("students/<int:pk>/remove/", views.remove_student, name="remove-student"),
    path("classes/<int:pk>/remove/", views.remove_class, name="remove-class"),
]
