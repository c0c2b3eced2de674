from django.urls import path

from gradebook.intake import match_views, views

urlpatterns = [
    path("upload/", views.new_batch, name="upload"),
    path("upload/<uuid:key>/", views.batch, name="batch"),
    path("upload/<uuid:key>/progress/", views.progress, name="progress"),
    path("tray/", views.page_tray, name="tray"),
    path("pages/<int:pk>/assign/", views.assign_page, name="assign-page"),
    path("pages/<int:pk>/settle/", views.settle_page, name="settle-page"),
    path("pages/<int:pk>/match/", match_views.show_match, name="match"),
    path("pages/<int:pk>/picture.jpg", views.picture, name="picture"),
]
