import json

import pytest

from recognition.reader.modelfile import model_info
from recognition.training.corpus import write_corpus
from tests.evaluation.conftest import inked, penmark

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def corpus(tmp_path):
    write_corpus([inked("frend", intended="friend"), inked("garden"), inked("house", "horse", "Bo")], tmp_path / "c")
    return tmp_path / "c"


def test_the_tables_lead_with_misspellings_read_as_the_right_word(corpus):
    lines = [" ".join(line.split()) for line in penmark("evaluate", corpus).output.splitlines()]

    assert lines[3] == "Misspellings read as the right word: 0 of 1 (0.0%)."
    assert {"Character error rate (CER) 6.2%", "Bo 1 20.0% 100.0% 0.0% 100.0% 0.0%", "r u 1"} <= set(lines)


@pytest.mark.parametrize("decoder", ["beam", "greedy"])
def test_json_has_the_model_and_each_corpus(corpus, decoder):
    found = json.loads(penmark("evaluate", corpus, corpus / "labels.csv", "--json", "--decoder", decoder).output)

    assert (found["model"], found["decoder"]) == (model_info().id, decoder)
    assert [each["figures"]["cer"] for each in found["corpora"]] == [1 / 16, 1 / 16]
    assert [(each["name"], each["read"]) for each in found["corpora"][0]["worst"]] == [("000003.png", "house")]


def test_writers_marked_for_training_are_left_out_unless_asked_for(corpus):
    def writers(*options):
        return set(json.loads(penmark("evaluate", corpus, "--json", *options).output)["corpora"][0]["by_writer"])

    (corpus / "labels.csv").write_text("image,text,writer,split\n000001.png,a,Ann,train\n000003.png,b,Bo,dev")

    assert (writers(), writers("--split", "all")) == ({"Bo"}, {"Ann", "Bo"})


def test_the_report_shows_crops_and_charts_from_one_file_and_labels_stay_text(tmp_path, page):
    write_corpus([inked("garden", MARKUP, MARKUP)], tmp_path)
    penmark("evaluate", tmp_path, "--html", report := tmp_path / "report.html")
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    page.goto(report.as_uri())

    assert requested == [report.as_uri()]
    assert page.get_by_role("cell", name=MARKUP, exact=True).count() >= 2
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 50) && document.images.length")
    assert page.locator("svg polyline").count() == 2


def test_the_ngram_transcribes_but_is_refused_beside_keys(corpus, tmp_path):
    (words := tmp_path / "words.txt").write_text("garden", "utf-16")
    image = corpus / "000002.png"

    assert penmark("read", image, "--ngram", words).output.split("\t")[1] == "garden"
    for refused in (("read", image, "--keys", words), ("evaluate", corpus)):
        result = penmark(*refused, "--ngram", words)
        assert (result.exit_code, "can't be used with keys" in result.output) == (2, True)


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("--ngram", b" \n", "has no text"),
        ("--ngram", b"a " * 2_500_001, "larger than 5 MB"),
        ("--model", b"weights", "not a Penmark model"),
    ],
    ids=["empty", "large", "model"],
)
def test_a_bad_file_is_refused_with_its_cause(corpus, tmp_path, option, content, cause):
    (tmp_path / "file").write_bytes(content)

    result = penmark("read", corpus / "000001.png", option, tmp_path / "file")

    assert (result.exit_code, cause in result.output) == (2, True)


def test_a_bad_corpus_is_refused_with_its_cause(corpus):
    (corpus / "000002.png").unlink()

    result = penmark("evaluate", corpus)

    assert (result.exit_code, "line 3, 000002.png: No such file" in result.output) == (1, True)
