"""Questions, from a word list as teachers type it or keep it in a spreadsheet. docs/teachers.md gives the forms."""

import io
import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from recognition.reader.rules import Kind, tidy
from worksheets.limits import MAX_POINTS, MAX_QUESTIONS
from worksheets.tables import Row, Table, cell_at, column_names, counts_up, headed_table, rows_in, unnumbered

GAP = "___"
COLUMNS = column_names(
    answer="answer answers acceptedanswers correctanswer key translation reponse respuesta antwort",
    word="word words spelling spellings spellingword spellingwords mot mots palabra wort",
    prompt="prompt question questions sentence examplesentence example clue definition meaning phrase",
    points="points point marks mark score",
    kind="kind type",
    number="no id number",
)
_NUMBER = re.compile(r"[-+]?[\d.,/: ]*\d ?%?")
_ALTERNATIVE = re.compile(r"\||\s/\s|(?<=[^\W\d]{2})/(?=[^\W\d]{2})")
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")
_WORTH = re.compile(r"\s*\((\d+) (?:points?|marks?)\)$", re.IGNORECASE)
_TITLE = re.compile(
    r":$|\b(?:week|list|unit|lesson|year|grade|term) \d|\bspelling (?:test|list|words)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Entry:
    line: int
    kind: Kind
    prompt: str
    keys: list[str]
    points: int


def entries_in(text: str, kind: Kind = Kind.SPELLING, from_file: bool = False) -> list[Entry]:
    """Among spellings, numbers and sentences are recognised for what they are."""
    table = headed_table(text, COLUMNS, {"answer", "word"})
    if table and _is_really_headed(table, from_file):
        entries = [_table_entry(row, table.columns, kind) for row in table.rows]
        entries = [entry for entry in entries if entry.keys or entry.prompt.lower() != "total"]
    else:
        entries = [_entry(line, prompt, answer, kind) for line, prompt, answer in _typed_lines(text, from_file)]
    if not entries:
        raise ValidationError("There are no words here. Put one on each line.")
    if len(entries) > MAX_QUESTIONS:
        raise ValidationError(f"There are {len(entries)} questions here. A worksheet holds at most {MAX_QUESTIONS}.")
    return entries


def split_keys(answer: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(tidy, _ALTERNATIVE.split(answer)))))


def _is_really_headed(table: Table, from_file: bool) -> bool:
    """Real spelling lists have "answer" and "key" on them. Alone, one is a heading only if it stands out on top."""
    if not table.rows or len(table.columns) > 1:
        return len(table.columns) > 1 and (from_file or bool(table.rows))
    [place] = table.columns.values()
    cell, below = table.header.cells[place], cell_at(table.rows[0], place)
    on_top = all(len(row.filled) == 1 and " " in unnumbered(row.filled[0]) for row in table.above)
    stands_out = cell[0].isupper() != below[:1].isupper() or cell[-1] in "sS:" or " " in cell
    return on_top and cell == unnumbered(cell) and (stands_out or (from_file and cell.lower() == "word"))


def _table_entry(row: Row, columns: dict[str, int], kind: Kind) -> Entry:
    cells = {column: cell_at(row, place) for column, place in columns.items()}
    answer = cells["answer"] if "answer" in cells else cells["word"]
    prompt = cells.get("prompt") or (cells.get("word", "") if "answer" in cells else "")
    if named := cells.get("kind", "").lower():
        if named not in set(Kind):
            raise ValidationError(f"Line {row.line}: the kind “{named}” is not one of {', '.join(Kind)}.")
        return _entry(row.line, prompt, answer, Kind(named), cells.get("points", ""), recognise=False)
    return _entry(row.line, prompt, answer, kind, cells.get("points", ""))


def _typed_lines(text: str, from_file: bool) -> list[tuple[int, str, str]]:
    rows = _unheaded_table(text, from_file)
    if len(rows) > 1 and len(rows[0].filled) == 1 and _is_title(rows[0].filled[0], rows[1:]):
        rows = rows[1:]
    if len(rows) > 1 and all(len(row.filled) > 1 for row in rows) and counts_up(row.filled[0] for row in rows):
        rows = [Row(row.line, row.filled[1:]) for row in rows]
    if len(rows) == 1 and _is_run_of_words(rows[0].filled):
        return [
            (rows[0].line, "", unnumbered(word.strip())) for word in re.split("[,;]", ",".join(rows[0].filled)) if word
        ]
    return [(row.line, *_prompt_and_answer(row)) for row in rows]


def _unheaded_table(text: str, from_file: bool) -> list[Row]:
    """Commas and semicolons part columns only as a program writes them: in a file, with no space after."""
    if "\t" in text:
        return rows_in(text, "\t")
    for separator in ";," if from_file else "":
        if re.search(rf"{separator}(?![ \d])|(?<!\d){separator}\d", text) or text.lstrip().startswith('"'):
            rows = rows_in(text, separator)
            if separator in text or separator == ",":
                return rows
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return [Row(number, [tidy(line)]) for number, line in lines if tidy(line)]


def _is_title(line: str, rest: list[Row]) -> bool:
    sentences = any(len(row.filled) == 1 and row.filled[0].endswith((".", "?", "!")) for row in rest)
    return bool(_TITLE.search(line)) and "=" not in line and "[" not in line and not (sentences and line[-1] in ".?!")


def _is_run_of_words(cells: list[str]) -> bool:
    pieces = re.split("[,;]", ",".join(cells))
    if len(cells) == 2 or _NUMBER.fullmatch(cells[0].replace(", ", ";")) or re.search(r"[=\[.?!]$|[=\[]", cells[-1]):
        return False
    return len(pieces) > 1 and all(len(piece.split()) <= 2 for piece in pieces)


def _prompt_and_answer(row: Row) -> tuple[str, str]:
    cells = [unnumbered(row.filled[0]), *row.filled[1:]]
    if len(cells) > 2:
        raise ValidationError(f"Line {row.line} has {len(cells)} columns. Add headings, such as Prompt and Answer.")
    if len(cells) == 2:
        word_then_sentence = _with_gap(cells[1], [cells[0]]) not in (cells[1], GAP)
        return (cells[1], cells[0]) if word_then_sentence else (cells[0], cells[1])
    [line] = cells
    if len(gaps := _BRACKETED.findall(line)) > 1:
        raise ValidationError(f"Line {row.line} has {len(gaps)} words in [brackets]. A question can have one.")
    if gaps:
        worth = _WORTH.search(line)
        return _BRACKETED.sub(GAP, _WORTH.sub("", line)), gaps[0] + (worth[0] if worth else "")
    prompt, _, answer = line.rpartition("=")
    if not prompt and re.fullmatch(r"[^\s\d]+(?: ?[,;] ?[^\s\d]+)+(?<![.?!])| *\S+ - .*", line):
        raise ValidationError(
            f"Line {row.line}, “{line}”, could be read in more than one way. Put one word on a line, "
            "with “/” between accepted spellings and “=” between a prompt and its answer."
        )
    return prompt.strip(), answer.strip().rstrip(",;")


def _entry(line: int, prompt: str, answer: str, kind: Kind, points: str = "", recognise: bool = True) -> Entry:
    if worth := _WORTH.search(answer):
        answer, points = answer[: worth.start()], worth[1]
    keys = split_keys(answer)
    if recognise and kind == Kind.SPELLING and keys:
        if all(map(_NUMBER.fullmatch, keys)):
            kind = Kind.NUMBER
        elif len(keys[0].split()) > (1 if keys[0][-1] in ".?!" else 3):
            kind = Kind.SENTENCE
    if kind == Kind.SPELLING:
        prompt = _with_gap(prompt, keys)
    return Entry(line, kind, prompt, keys, _points(points, line))


def _with_gap(prompt: str, keys: list[str]) -> str:
    """A sentence that uses the word must not print its spelling."""
    for key in keys if GAP not in prompt else ():
        prompt = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", GAP, prompt, flags=re.IGNORECASE)
    return prompt


def _points(cell: str, line: int) -> int:
    whole = re.fullmatch(r"(\d{1,3})(?:[.,]0{1,2})?", cell or "1")
    if not whole or not 1 <= int(whole[1]) <= MAX_POINTS:
        raise ValidationError(f"Line {line}: points must be a whole number from 1 to {MAX_POINTS}, not “{cell}”.")
    return int(whole[1])
