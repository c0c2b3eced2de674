from django.urls import path

from gradebook.capture import views

urlpatterns = [
    path("upload/<uuid:key>/camera/", views.capture, name="capture"),
    path("upload/<uuid:key>/shots/", views.teacher_shots, name="teacher-shots"),
    path("upload/<uuid:key>/phone/", views.pairing, name="pairing"),
    path("phone/", views.phone_page, name="phone"),
    path("phone/join/", views.phone_join, name="phone-join"),
    path("phone/shots/", views.phone_shots, name="phone-shots"),
]
