"""Django looks here for the app's models. Each lives with its own step of the week."""

import gradebook.accounts.models
import gradebook.api.models
import gradebook.operating.models
import gradebook.privacy.models
import gradebook.retraining.models  # noqa: F401
from gradebook.assigning.models import Assignment, Sheet, Work
from gradebook.blanks.models import Blank
from gradebook.capture.models import Phone, Shot
from gradebook.feedback.models import Card, WrongCode
from gradebook.intake.models import Page, Upload
from gradebook.marking.models import Answer, Change, Ink
from gradebook.practice.models import Practice, PracticeSheet
from gradebook.roster.models import SchoolClass, Student

__all__ = [
    "Answer",
    "Assignment",
    "Blank",
    "Card",
    "Change",
    "Ink",
    "Page",
    "Phone",
    "Practice",
    "PracticeSheet",
    "SchoolClass",
    "Sheet",
    "Shot",
    "Student",
    "Upload",
    "Work",
    "WrongCode",
]
