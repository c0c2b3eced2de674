import numpy as np
import pytest
from django.core.exceptions import ValidationError

from gradebook.retraining import gate
from gradebook.retraining.comparison import Comparison
from gradebook.retraining.exam import Exam
from gradebook.retraining.runs import start_run
from gradebook.retraining.tasks import do_waiting_runs
from gradebook.retraining.versions import promote
from recognition.reader.modelfile import SHIPPED
from recognition.reader.runtime import Reader, TorchEngine, load_reader
from recognition.reader.strips import find_ink, to_strip
from recognition.training.pen import Hand
from tests.classroom import give, say
from tests.retraining.school import TAUGHT, mark_all_right, stock_up, write

pytestmark = pytest.mark.usefixtures("short_exam")


def misspelt(word, turn):
    at = 1 + turn // len(TAUGHT) % (len(word) - 2)
    start, letter, rest = word[:at], word[at], word[at + 1 :]
    return start + [rest, rest[0] + letter + rest[1:], "aeiou"[turn % 5] + rest][turn % 3]


def test_the_gate_refuses_a_reader_trained_on_labels_poisoned_with_the_keys_spelling(teacher):
    stock_up(teacher, misspelt, mark_all_right)
    run = start_run(teacher, steps=45)
    do_waiting_runs()
    run.refresh_from_db()

    found = Comparison.from_dict(run.version.figures)
    # The held-out labels are poisoned too, so by them alone this would look like progress.
    assert found.wrong_marks.fell
    assert found.corrected.after >= found.corrected.before + 5
    assert any("corrects more misspellings" in fault for fault in found.faults)
    with pytest.raises(ValidationError, match="has not passed"):
        promote(teacher, run.version)
    trained_on = run.version.samples.values_list("answer__work__student__name", flat=True)
    assert (len(trained_on), set(trained_on)) == (250, {"Ada", "Cy", "Di", "Ed", "Flo"})


def test_a_reader_that_is_too_sure_of_itself_is_recalibrated_until_wrong_marks_no_longer_rise(school_class):
    # Some of Ben's letters look like others to the reader, which marks him wrong unless it is cautious.
    alike = [(word, *pair) for pair in ("ec", "nh", "il", "ao", "uv", "rv", "ft") for word in TAUGHT if pair[0] in word]
    ada, ben, _ = give(school_class, "\n".join(word for word, _, _ in alike)).works.all()
    say(write(ada, [word for word, _, _ in alike])[0], "right")
    mark_all_right(write(ben, [word.replace(letter, other, 1) for word, letter, other in alike]))
    exam = Exam(Exam.set().verified, [], [])
    cautious, sure = exam.sit(Reader(SHIPPED, gate._Tempered(SHIPPED, 2.0))), exam.sit(load_reader(1))
    assert exam.compare(cautious, sure).faults == ["It gives more wrong marks."]
    assert gate._temperature_for(SHIPPED, exam, cautious, sure) > 1
    assert gate._temperature_for(SHIPPED, exam, sure, sure) == 1


def test_a_reader_that_lets_misspellings_through_for_want_of_confidence_is_sharpened(db):
    exam = Exam([], [], Exam.set().misspelt)
    sure, unsure = (exam.sit(Reader(SHIPPED, gate._Tempered(SHIPPED, each))) for each in (0.65, 4.0))
    unsure = unsure._replace(corrected=sure.corrected)
    assert exam.compare(sure, unsure).faults == ["It marks more misspellings as right."]
    assert gate._temperature_for(SHIPPED, exam, sure, unsure) < 1


def test_a_temperature_travels_in_the_weights(renamed, monkeypatch):
    monkeypatch.setattr(gate, "export", lambda weights: None)
    strip = to_strip(find_ink(Hand(1).write("freind", np.random.default_rng(0))), 48)
    [plain], [soft] = (
        TorchEngine(each, "cpu").run([strip]) for each in (SHIPPED, gate._recalibrated(renamed("x"), 2.0))
    )
    assert np.ptp(soft, axis=1) == pytest.approx(np.ptp(plain, axis=1) / 2, rel=0.01)
