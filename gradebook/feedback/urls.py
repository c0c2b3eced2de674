from django.urls import path

from gradebook.feedback import student_views, teacher_views

urlpatterns = [
    path("me/", student_views.home, name="me"),
    path("me/sign-in/", student_views.sign_in, name="student-sign-in"),
    path("me/sign-out/", student_views.sign_out, name="student-sign-out"),
    path("me/work/<int:pk>/", student_views.work, name="my-work"),
    path("me/answers/<int:pk>/handwriting.jpg", student_views.handwriting, name="my-handwriting"),
    path("me/answers/<int:pk>/try/", student_views.try_again, name="my-try"),
    path("me/answers/<int:pk>/listen/", student_views.listen, name="my-listening"),
    path("assignments/<int:pk>/release/", teacher_views.release, name="release"),
    path("assignments/<int:pk>/slips.pdf", teacher_views.slips, name="slips"),
    path("work/<int:pk>/comment/", teacher_views.comment, name="comment"),
    path("classes/<int:pk>/cards/", teacher_views.cards_and_reports, name="cards"),
    path("classes/<int:pk>/cards.pdf", teacher_views.class_cards, name="class-cards"),
    path("classes/<int:pk>/cards/cancel/", teacher_views.cancel_class_cards, name="cancel-class-cards"),
    path("classes/<int:pk>/reports.pdf", teacher_views.class_reports, name="class-reports"),
    path("students/<int:pk>/card.pdf", teacher_views.student_card, name="student-card"),
    path("students/<int:pk>/card/cancel/", teacher_views.cancel_card, name="cancel-card"),
    path("students/<int:pk>/report.pdf", teacher_views.student_report, name="student-report"),
]
