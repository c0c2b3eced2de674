from django.urls import path

from gradebook.retraining import sample_views, views

urlpatterns = [
    path("reader/", views.reader, name="reader"),
    path("reader/notices/", views.dismiss_notices, name="reader-notices"),
    path("reader/schedule/", views.set_schedule, name="reader-schedule"),
    path("reader/import/", views.import_model, name="reader-import"),
    path("reader/runs/", views.start_run, name="reader-train"),
    path("reader/runs/<int:pk>/", views.progress, name="reader-progress"),
    path("reader/runs/<int:pk>/cancel/", views.cancel_run, name="reader-cancel"),
    path("reader/versions/<int:pk>/", views.version, name="reader-version"),
    path("reader/versions/<int:pk>/promote/", views.promote, name="reader-promote"),
    path("reader/versions/<int:pk>/test/", views.check_again, name="reader-check"),
    path("reader/versions/<int:pk>/export/", views.export_model, name="reader-export"),
    path("reader/shipped/promote/", views.promote, name="reader-use-shipped"),
    path("reader/promotions/<int:pk>/roll-back/", views.roll_back, name="reader-roll-back"),
    path("reader/samples/", sample_views.browse, name="reader-samples"),
    path("reader/samples/confirm/", sample_views.confirm, name="reader-confirm"),
    path("reader/samples/export/", sample_views.export_samples, name="reader-export-samples"),
    path("reader/samples/<int:pk>/", sample_views.mend, name="reader-mend"),
    path("reader/samples/<int:pk>/crop.png", sample_views.crop_image, name="reader-crop"),
    path("classes/<int:pk>/training/", sample_views.leave_out, name="leave-out"),
    path("assignments/<int:pk>/reread/", sample_views.reread, name="reread"),
]
