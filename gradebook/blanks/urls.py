from django.urls import path

from gradebook.blanks import views

urlpatterns = [
    path("worksheets/<int:pk>/own/", views.own_worksheet, name="own-worksheet"),
    path("worksheets/<int:pk>/own/upload/", views.upload_blank, name="upload-blank"),
    path("worksheets/<int:pk>/own/save/", views.save_regions, name="save-regions"),
    path("worksheets/<int:pk>/own/<int:blank_pk>/turn/", views.turn_blank, name="turn-blank"),
    path("worksheets/<int:pk>/own/<int:blank_pk>/remove/", views.remove_blank, name="remove-blank"),
    path("worksheets/<int:pk>/own/<int:blank_pk>/picture.jpg", views.blank_picture, name="blank-picture"),
]
