from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from benchmarks.camera import webcam_frame
from gradebook.intake.tasks import mark_waiting_pages
from gradebook.models import Phone
from tests.classroom import photos

RIGHT = ["knee", "rabbit", "friend"]


def frame(work, texts=RIGHT, seed=0, blur=0.5):
    return webcam_frame(photos(work, texts, seed)[0], sideways=True, blur=blur)


class Sender:
    """Does what the capture page's script does."""

    def __init__(self, client, address, token=""):
        self.client, self.address, self.token = client, address, token

    def post(self, **fields):
        return self.client.post(self.address, fields, headers={"Phone-Token": self.token})

    def send(self, data):
        return self.post(photo=SimpleUploadedFile("blob", data))

    def after(self, response):
        mark_waiting_pages()
        return self.post(shot=response.json()["shot"]).json()

    def shoot(self, data):
        return self.after(self.send(data))

    def choose(self, answer, choice):
        return self.after(self.post(shot=answer["shot"], choice=choice))


def join(code):
    return Client(enforce_csrf_checks=True).post("/phone/join/", headers={"Phone-Token": code})


def new_code(web, batch):
    web.post(f"{batch}phone/")
    return Phone.objects.latest("pk").token


def phone_for(web, batch):
    return Sender(Client(enforce_csrf_checks=True), "/phone/shots/", join(new_code(web, batch)).json()["token"])
