import html
import json
import re
from datetime import timedelta

import pypdfium2
from django.test import Client
from playwright.sync_api import expect

from gradebook.feedback.cards import card_for, card_link
from gradebook.marking.marks import settle, tally
from gradebook.models import Work
from tests import classroom

SIGN_IN = "/me/sign-in/"


def release(assignment):
    classroom.signed_in(assignment.school_class.teachers.first()).post(
        f"/assignments/{assignment.pk}/release/", {"released": ""}
    )


def student_client(student, client=None):
    client = client or Client()
    assert client.post(SIGN_IN, {"token": card_for(student).token}).url == "/me/"
    return client


def sat(student, words, texts, days_later=0, released=True, **settings):
    """The class is given a test, and this student's answers are typed in."""
    assignment = classroom.give(student.school_class, words, classroom.DAY + timedelta(days_later), **settings)
    work = Work.objects.get(assignment=assignment, student=student)
    classroom.type_in(work, texts)
    if released:
        release(assignment)
    return work


def put_up_for_review(answer):
    answer.ask_again = True
    settle(answer)
    answer.save()
    tally(answer.work)


def words_on(response):
    """What a child reads, with the letters that are picked out in [brackets]."""
    page = re.sub("</?(bdi|span)[^>]*>", "", response.text.replace("<mark>", "[").replace("</mark>", "]"))
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def pdf_of(response):
    return pypdfium2.PdfDocument(response.getvalue())


def pdf_words(response):
    """The text of each page."""
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf_of(response)]


def scan(page, student):
    page.goto(card_link(card_for(student)))
    expect(page.get_by_role("heading", name=f"Hello, {student.name}!")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def with_voices(page, *voices):
    """Chromium here has no voices, so the tab is given some, and what they say is kept in `said`."""
    listed = [{"name": name, "lang": language, "localService": local} for name, language, local in voices]
    page.add_init_script(
        f"""window.said = [];
        window.SpeechSynthesisUtterance = class {{ constructor(text) {{ this.text = text; }} }};
        Object.assign(speechSynthesis, {{
          getVoices: () => {json.dumps(listed)},
          speak: (utterance) => said.push([utterance.text, utterance.voice.name]),
        }});"""
    )
