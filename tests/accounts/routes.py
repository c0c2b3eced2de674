"""Who may use each route. A new route adds its name to one list."""

from enum import Enum


class Visitor(Enum):
    STRANGER = "someone who has not signed in"
    STUDENT = "the child whose records these are"
    CLASSMATE = "another child in the class"
    OUTSIDER = "another teacher"
    ADMIN = "an admin who does not teach the class"
    OWNER = "the class's teacher"


TEACHERS = {Visitor.OUTSIDER, Visitor.ADMIN, Visitor.OWNER}


def open_to(visitors, names):
    return dict.fromkeys(names.split(), frozenset(visitors))


# These name no record, so they answer everyone listed. They must still show nobody what is not theirs.
SHARED = {
    **open_to(Visitor, "setup sign-in set-password health phone student-sign-in student-sign-out api-schema"),
    **open_to({Visitor.STUDENT, Visitor.CLASSMATE}, "me"),
    **open_to(
        TEACHERS,
        """
        sign-out account home new-class archive worksheets new-worksheet
        upload batch progress tray capture pairing api-tokens api-browser
        api-me api-classes-list api-students-list api-worksheets-list api-assignments-list api-works-list
        api-uploads-list api-pages-list api-answers-list api-corrections-list api-corrections-first-mark
        api-practices-list
        """,
    ),
}

GUARDED = {
    # They take a paired phone's token, which none of the visitors has. tests/capture tries one.
    **open_to((), "phone-join phone-shots"),
    **open_to((), "api-nowhere"),
    **open_to({Visitor.STUDENT}, "my-work my-handwriting my-try my-listening"),
    **open_to(
        {Visitor.OWNER},
        """
        class class-settings add-students edit-student student export-class export-assignment
        worksheet edit-worksheet copy-worksheet delete-worksheet answer-copy
        own-worksheet upload-blank save-regions turn-blank remove-blank blank-picture
        assignment class-sheets unnamed-sheet take-back student-sheets excuse reread
        teacher-shots assign-page settle-page match picture
        work correct handwriting question review review-summary settle-group undo
        question-heatmap word-heatmap pattern-heatmap letter-heatmap evidence
        class-practice practice practice-sheets delete-practice change-practice-sheet practice-sheet read-out
        release slips comment cards class-cards cancel-class-cards class-reports
        student-card cancel-card student-report api-revoke-token
        api-classes-detail api-classes-roster api-classes-marks api-classes-patterns api-classes-letters
        api-students-detail api-worksheets-detail api-worksheets-answers api-worksheets-copy
        api-assignments-detail api-assignments-read-out api-assignments-sheets api-assignments-slips
        api-assignments-unnamed api-assignments-marks api-assignments-questions api-assignments-words
        api-works-detail api-works-questions api-works-sheets api-uploads-detail
        api-pages-detail api-pages-assign api-pages-picture api-pages-settle api-pages-suggestions
        api-answers-detail api-answers-handwriting api-corrections-detail api-corrections-undo
        api-practices-detail api-practices-printed api-practices-retest api-practices-sheets api-practices-words
        """,
    ),
    **open_to(
        {Visitor.OWNER, Visitor.ADMIN},
        """
        class-teachers remove-teacher move-students remove-class remove-student export-student leave-out
        api-classes-archive api-students-move api-students-export
        """,
    ),
    **open_to(
        {Visitor.ADMIN},
        """
        admin all-classes teachers teacher change-teacher privacy audit-log status
        reader reader-notices reader-schedule reader-import reader-train reader-progress reader-cancel
        reader-version reader-promote reader-check reader-export reader-use-shipped reader-roll-back
        reader-samples reader-confirm reader-export-samples reader-mend reader-crop
        api-models-list api-models-import api-models-in-use api-models-promote api-models-roll-back
        api-models-detail api-models-check-again api-models-weights api-runs-list api-runs-detail api-runs-cancel
        """,
    ),
}
ALSO = {(Visitor.ADMIN, "DELETE", name) for name in ("api-classes-detail", "api-students-detail")}
