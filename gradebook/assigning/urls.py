from django.urls import path

from gradebook.assigning import views, worksheet_views

urlpatterns = [
    path("worksheets/", worksheet_views.worksheet_list, name="worksheets"),
    path("worksheets/new/", worksheet_views.new_worksheet, name="new-worksheet"),
    path("worksheets/<int:pk>/", worksheet_views.worksheet, name="worksheet"),
    path("worksheets/<int:pk>/edit/", worksheet_views.edit_worksheet, name="edit-worksheet"),
    path("worksheets/<int:pk>/copy/", worksheet_views.copy, name="copy-worksheet"),
    path("worksheets/<int:pk>/delete/", worksheet_views.delete_worksheet, name="delete-worksheet"),
    path("worksheets/<int:pk>/answers.pdf", worksheet_views.answer_copy, name="answer-copy"),
    path("assignments/<int:pk>/", views.assignment, name="assignment"),
    path("assignments/<int:pk>/sheets.pdf", views.class_sheets, name="class-sheets"),
    path("assignments/<int:pk>/unnamed.pdf", views.unnamed_sheet, name="unnamed-sheet"),
    path("assignments/<int:pk>/take-back/", views.take_back, name="take-back"),
    path("work/<int:pk>/sheets.pdf", views.student_sheets, name="student-sheets"),
    path("work/<int:pk>/excuse/", views.excuse, name="excuse"),
]
