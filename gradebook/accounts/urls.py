from django.contrib.auth.views import LogoutView
from django.urls import path

from gradebook.accounts import admin_views, views

urlpatterns = [
    path("setup/", views.setup, name="setup"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/<str:uidb64>/<str:token>/", views.SetPassword.as_view(), name="set-password"),
    path("account/", views.account, name="account"),
    path("admin/", admin_views.hub, name="admin"),
    path("admin/classes/", admin_views.all_classes, name="all-classes"),
    path("teachers/", admin_views.teachers, name="teachers"),
    path("teachers/<int:pk>/", admin_views.teacher, name="teacher"),
    path("teachers/<int:pk>/change/", admin_views.change_teacher, name="change-teacher"),
]
