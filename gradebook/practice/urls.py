from django.urls import path

from gradebook.practice import views

urlpatterns = [
    path("classes/<int:pk>/practice/", views.class_practice, name="class-practice"),
    path("practice/<int:pk>/", views.practice, name="practice"),
    path("practice/<int:pk>/sheets.pdf", views.sheets, name="practice-sheets"),
    path("practice/<int:pk>/delete/", views.delete_practice, name="delete-practice"),
    path("practice/<int:pk>/<int:number>/", views.change_sheet, name="change-practice-sheet"),
    path("practice/<int:pk>/<int:number>/sheet.pdf", views.sheets, name="practice-sheet"),
    path("assignments/<int:pk>/read-out.pdf", views.read_out, name="read-out"),
]
