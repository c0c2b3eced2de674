"""`penmark grade`: marks photos of plain or lined paper, with no database."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, TypedDict

import click

from penmark import reading_options
from recognition.reader.rules import LANGUAGES, Kind, Rules, comparable

if TYPE_CHECKING:
    from recognition.books.answers import Answer, Question
    from recognition.reader.runtime import Reader

_DICTATION = 8  # Words, from which a key of one sentence is marked word by word.
_IN_DOUBT = "This page doesn't follow the key closely enough to be marked. Check that it is the right key."


class Key(NamedTuple):
    questions: list[Question]
    is_passage: bool


class Mark(TypedDict):
    key: str
    text: str
    verdict: str
    edits: list[dict[str, str | int]]


class Outcome(NamedTuple):
    marks: list[Mark]  # None of them, for a photo that could not be read.
    problem: str


@click.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@click.option("--key", "key_file", type=click.File("rb"), required=True, help="A word list: text, CSV or XLSX.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), default="en", show_default=True)
@click.option("--case", is_flag=True, help="Capital letters count.")
@click.option("--punctuation", is_flag=True, help="Punctuation counts.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON a photo.")
def command(
    photos: Sequence[str], key_file: IO[bytes], language: str, case: bool, punctuation: bool, as_json: bool
) -> None:
    """Mark photos of a list or a dictation written on plain or lined paper."""
    from concurrent.futures import ThreadPoolExecutor

    import cv2

    from recognition.reader.runtime import load_reader, usable_cores

    rules = reading_options.rules(language, case, punctuation)
    key = _key(key_file, rules)
    cv2.setNumThreads(1)  # A photo to each core.
    reader = load_reader(threads=1)
    failed = False
    with ThreadPoolExecutor(usable_cores()) as pool:
        for photo, outcome in zip(photos, pool.map(lambda path: _grade(path, key, reader), photos), strict=True):
            name = click.format_filename(photo)
            if outcome.problem:
                click.echo(f"{name}: {outcome.problem}", err=True)
            if outcome.marks:
                click.echo(
                    json.dumps({"file": name, "answers": outcome.marks}) if as_json else _table(name, outcome.marks)
                )
            failed |= not outcome.marks
    if failed:
        sys.exit(1)


def _key(file: IO[bytes], rules: Rules) -> Key:
    from django.core.exceptions import ValidationError
    from django.core.files.base import ContentFile

    from recognition.books.answers import Question
    from recognition.books.dictation import words_of
    from worksheets.keys import check_keys
    from worksheets.limits import MAX_FILE_BYTES
    from worksheets.tables import text_of
    from worksheets.wordlist import entries_in

    try:
        entries = entries_in(text_of(ContentFile(file.read(MAX_FILE_BYTES + 1), file.name)), from_file=True)
    except ValidationError as error:
        raise click.BadParameter(error.messages[0], param_hint="--key") from error
    questions = [Question(entry.keys, replace(rules, kind=entry.kind)) for entry in entries]
    for entry, (keys, own) in zip(entries, questions, strict=True):
        try:
            check_keys(keys, own)
        except ValidationError as error:
            raise click.BadParameter(f"Line {entry.line}: {error.messages[0]}", param_hint="--key") from error
    words = words_of(entries[0].keys[0])
    if len(entries) == 1 and entries[0].kind == Kind.SENTENCE and len(words) >= _DICTATION:
        return Key([Question([word], rules) for word in words], is_passage=True)
    return Key(questions, is_passage=False)


def _grade(path: str, key: Key, reader: Reader) -> Outcome:
    from recognition.books.matching import match, match_passage
    from recognition.books.scanning import scan
    from recognition.pages.files import UnreadableFile, count_pages, open_page
    from recognition.pages.locate import PageNotFound

    try:
        with Path(path).open("rb") as file:
            if (pages := count_pages(file)) > 1:
                return Outcome([], f"This file has {pages} pages. Give each page as a file of its own.")
            lines = scan(open_page(file), reader).lines
    except OSError as error:
        return Outcome([], f"{error.strerror}.")
    except (UnreadableFile, PageNotFound) as error:
        return Outcome([], str(error))
    found = (match_passage if key.is_passage else match)(lines, key.questions)
    return Outcome(list(map(_mark, found.answers, key.questions)), _IN_DOUBT if found.in_doubt else "")


def _mark(answer: Answer, question: Question) -> Mark:
    from gradebook.spelling.edits import MAX_LETTERS, edits
    from recognition.reader.verdict import Verdict, judge

    judgement = judge(answer.reading, question.keys, question.rules)
    verdict = Verdict.REVIEW if answer.doubtful else judgement.verdict
    compared = [comparable(text, question.rules)[:MAX_LETTERS] for text in (judgement.key, judgement.text)]
    changes = edits(*compared) if judgement.text and verdict != Verdict.RIGHT else []
    return {"key": judgement.key, "text": judgement.text, "verdict": verdict, "edits": [vars(each) for each in changes]}


def _table(name: str, marks: list[Mark]) -> str:
    right, to_check = (sum(mark["verdict"] == verdict for mark in marks) for verdict in ("right", "review"))
    width = max(len(mark["key"]) for mark in marks)
    rows = (
        f"{number:4}  {mark['verdict']:6}  {mark['key']:{width}}  {mark['text']}".rstrip()
        for number, mark in enumerate(marks, 1)
    )
    return "\n".join(
        [f"{name}: {right} of {len(marks)} right" + (f", {to_check} to check" if to_check else ""), *rows, ""]
    )
