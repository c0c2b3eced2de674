from django.contrib.auth.views import LogoutView
from django.urls import path

from gradebook.accounts import views

urlpatterns = [
    path("setup/", views.setup, name="setup"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("teachers/", views.teachers, name="teachers"),
]
