"""One shot, from its arrival to what the person holding the camera is told."""

import threading
import time
from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.models import User
from django.core.files import File
from django.db.models import QuerySet
from django.template.defaultfilters import floatformat, pluralize

from gradebook.access import visible
from gradebook.intake import tray
from gradebook.intake.filing import earlier_photos
from gradebook.intake.receiving import receive
from gradebook.models import Page, Phone, Shot, Upload, Work
from recognition.pages.formats import TOO_BLURRY, Format, identify

MAX_SHOT_BYTES = 50_000_000
MAX_SHOTS_A_PHONE = 1_000
PHOTOS = (Format.JPEG, Format.PNG, Format.WEBP, Format.HEIF, Format.AVIF)

# A request waits a moment for its result, so that most need no second one. Only a few of the server's threads may.
WAIT_SECONDS, LOOK_SECONDS = 0.5, 0.008
_waiting_room = threading.BoundedSemaphore(2)


class RefusedError(Exception):
    """Says why, in a teacher's words."""


@dataclass(frozen=True)
class Camera:
    """Who is shooting: a phone that was let in, or the signed-in teacher's own browser."""

    teacher: User
    batch: UUID
    phone: Phone | None = None

    def uploads(self) -> QuerySet[Upload]:
        return self.teacher.uploads.filter(batch=self.batch)

    def shots(self) -> QuerySet[Shot]:
        return Shot.objects.filter(upload__in=self.uploads(), phone=self.phone)


@dataclass(frozen=True)
class Result:
    kind: str  # "waiting", "marked", "kept", "blurry" or "failed". Only the last two call for another shot.
    headline: str
    detail: str = ""
    choices: tuple[str, ...] = ()


def take(camera: Camera, photo: File) -> Shot:
    if photo.size > MAX_SHOT_BYTES:
        raise RefusedError(f"That photo is larger than {MAX_SHOT_BYTES // 10**6} MB. Set the camera to a smaller size.")
    if identify(photo) not in PHOTOS:
        raise RefusedError("That is not a photo. Scans, PDFs and ZIPs go on the Upload page.")
    number = camera.uploads().count() + 1
    if camera.phone and number > MAX_SHOTS_A_PHONE:
        raise RefusedError(f"This pile has {MAX_SHOTS_A_PHONE:,} photos. Start another from the Upload page.")
    upload = receive(camera.teacher, camera.batch, f"Photo {number}", photo)
    return Shot.objects.create(upload=upload, phone=camera.phone)


def choose(camera: Camera, shot: Shot, choice: str) -> None:
    page = _page(shot)
    if choice in _result(camera, page).choices:
        (tray.use_instead if choice == "use" else tray.set_aside)(page)


def report(camera: Camera, shot: Shot) -> Result:
    """A failed shot leaves the tray only here, as it is reported. If nobody asks after it, it waits there."""
    _wait_for(shot)
    page = _page(shot)
    if page.state == Page.State.FAILED:
        tray.set_aside(page)
    return _result(camera, page)


def _page(shot: Shot) -> Page:
    return Page.objects.select_related("layout", "work__student").get(upload=shot.upload_id)


def _wait_for(shot: Shot) -> None:
    if not _waiting_room.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + WAIT_SECONDS
        waiting = Page.objects.filter(upload=shot.upload_id, state=Page.State.WAITING)
        while waiting.exists() and time.monotonic() < deadline:
            time.sleep(LOOK_SECONDS)
    finally:
        _waiting_room.release()


def _result(camera: Camera, page: Page) -> Result:
    work = page.work if visible(Page, camera.teacher).filter(pk=page.pk).exists() else None
    match page.state:
        case Page.State.WAITING:
            return Result("waiting", "Marking…")
        case Page.State.MARKED if work:
            return _score(work)
        case Page.State.SECOND if work:
            return _second(camera, page, work)
        case Page.State.REPEAT:
            return Result("kept", "Already uploaded", "Penmark has this very photo.")
        case Page.State.FAILED | Page.State.SET_ASIDE if page.problem == TOO_BLURRY:
            return Result("blurry", "Too blurry, take it again", "Hold still, in good light.")
        case Page.State.FAILED | Page.State.SET_ASIDE if page.problem:
            return Result("failed", "Not marked", page.problem)
        case Page.State.SET_ASIDE:
            return Result("kept", "Set aside", "This photo does not count.")
    return Result("kept", "Kept, but not marked yet", f"{page.problem} It will be in the tray.".strip(), ("discard",))


def _score(work: Work) -> Result:
    if work.excused:
        return Result("marked", f"{work.student}: excused", "The page is marked, but does not count.")
    counts = {"to check": work.to_check, "not seen yet": work.missing}
    open_still = " and ".join(f"{count} answer{pluralize(count)} {why}" for why, count in counts.items() if count)
    score = f"{work.student}: {floatformat(work.points, -2)} out of {work.out_of}"
    return Result("marked", score, open_still and f"Provisional, with {open_still}.")


def _second(camera: Camera, page: Page, work: Work) -> Result:
    """A phone may replace only what it sent itself, and is not told the score of anything else."""
    earlier = {each.upload_id for each in earlier_photos(page)}
    may_replace = camera.phone is None or camera.shots().filter(upload__in=earlier).count() == len(earlier)
    detail = "The first photo still counts. This one waits in the tray."
    return Result(
        "kept", f"{work.student}: already marked", detail, ("use", "discard") if may_replace else ("discard",)
    )
