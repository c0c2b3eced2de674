from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from gradebook.demo.term import pile_path


def unmarked_photos(request: HttpRequest) -> FileResponse | HttpResponse:
    if pile_path().exists():
        return FileResponse(pile_path().open("rb"), as_attachment=True)
    messages.info(request, "The sample photos are still being made. Try again in a few seconds.")
    return redirect("upload")


urlpatterns = [path("demo/photos.zip", unmarked_photos, name="demo-photos")]
