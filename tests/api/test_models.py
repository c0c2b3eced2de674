from django.core.files.base import ContentFile

from gradebook.retraining.comparison import Comparison, Paired
from gradebook.retraining.models import Version
from gradebook.retraining.versions import id_of
from tests.api.calling import problems
from tests.api.test_photos import file


def make_version(before=(1,) * 400, after=(0,) * 400):
    """A row as a run leaves it, from the letters that each sample had wrong. Its file is no model."""
    errors, same = Paired.of(before, after), Paired.of([0], [0])
    compared = Comparison(len(before), 20, errors, same, same, same, same, 600)
    version = Version(model_id="tuned", origin="trained", compared_with=id_of(None))
    version.gate, version.figures = compared.gate, compared.as_dict()
    version.weights.save("weights", ContentFile(b"weights"))
    return version


def test_only_a_model_that_passed_the_gate_is_promoted(api, outsider):
    good, bad = make_version(), make_version(before=(0,) * 400, after=(1,) * 400)
    shipped = api.get("models/in-use")
    assert api.get(f"models/{bad.pk}")["faults"]
    assert "not passed" in problems(api.post("models/promote", {"model": bad.pk}, 409))[None]
    assert "model" in problems(api.post("models/promote", {"model": bad.pk + 1}, 400))
    outsider.post("models/promote", {"model": good.pk}, 403)
    assert api.post("models/promote", {"model": good.pk}, 200) == {"model": good.pk, "model_id": "tuned"}
    assert api.get(f"models/{good.pk}/weights.safetensors") == b"weights"
    assert api.post(f"models/{bad.pk}/check", status=202)["kind"] == "check"
    assert api.post("models/roll-back", status=200) == shipped == {"model": None, "model_id": id_of(None)}
    api.post("models/roll-back", status=409)


def test_training_on_too_little_says_how_much_is_needed(api):
    assert "more" in problems(api.post("runs", {"seconds": 60}, 409))[None]


def test_an_import_waits_for_the_trainer_and_can_be_cancelled(api):
    run = api.form("models/import", {"file": file(b"weights", "reader.safetensors")}, 202)
    assert api.all("runs?state=waiting") == [run]
    assert api.post(f"runs/{run['id']}/cancel", status=200)["state"] == "cancelled"
    api.post(f"runs/{run['id']}/cancel", status=409)
