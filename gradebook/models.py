"""Every model of the app, for Django to find. Each is defined in the package whose job it serves."""

from gradebook.api.models import Token
from gradebook.assigning.models import Assignment, Sheet, Work
from gradebook.blanks.models import Blank
from gradebook.capture.models import Phone, Shot
from gradebook.feedback.models import Card, WrongCode
from gradebook.intake.models import Page, Upload
from gradebook.marking.models import Answer, Change, Ink
from gradebook.operating.models import Draft, Worker
from gradebook.practice.models import Practice, PracticeSheet
from gradebook.privacy.models import Discarded, Entry, Hold, Policy
from gradebook.retraining.models import (
    Crop,
    Example,
    LeftOut,
    Notice,
    Promotion,
    Rereading,
    Run,
    Schedule,
    Version,
    Writer,
)
from gradebook.roster.models import SchoolClass, Student

__all__ = [
    "Answer",
    "Assignment",
    "Blank",
    "Card",
    "Change",
    "Crop",
    "Discarded",
    "Draft",
    "Entry",
    "Example",
    "Hold",
    "Ink",
    "LeftOut",
    "Notice",
    "Page",
    "Phone",
    "Policy",
    "Practice",
    "PracticeSheet",
    "Promotion",
    "Rereading",
    "Run",
    "Schedule",
    "SchoolClass",
    "Sheet",
    "Shot",
    "Student",
    "Token",
    "Upload",
    "Version",
    "Work",
    "Worker",
    "Writer",
    "WrongCode",
]
