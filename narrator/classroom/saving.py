"""The kinds of file that marks are saved as, and saving one without losing the teacher's work."""

import io
import json
import os
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, get_args

from narrator.classroom.class_tables import read_class_table
from narrator.classroom.headers import header_words, our_columns
from narrator.classroom.marks import Mark
from narrator.classroom.report import report_html
from narrator.classroom.sheet import Sheet, SheetOptions, in_quotes
from narrator.classroom.spreadsheets import as_separated, as_workbook
from narrator.classroom.verdict_cache import VerdictCache
from narrator.errors import UserError
from narrator.files import cell_text, read_tables

Format = Literal["csv", "tsv", "xlsx", "jsonl", "html"]
_SUFFIXES: dict[str, Format] = {f".{kind}": kind for kind in get_args(Format)} | {".htm": "html"}
_NOT_MARKS = "was not written by marking a class"


def export(sheet: Sheet, marks: Sequence[Mark], kind: Format) -> bytes:
    match kind:
        case "csv":
            # A teacher whose Excel wrote semicolons needs them back.
            return as_separated(sheet, marks, ";" if sheet.separator == ";" else ",")
        case "tsv":
            return as_separated(sheet, marks, "\t")
        case "xlsx":
            return as_workbook(sheet, marks)
        case "jsonl":
            return "".join(json.dumps(mark.as_json()) + "\n" for mark in marks).encode()
        case "html":
            return report_html(sheet, marks).encode()


def check_target(target: Path, source: Path, sheet: Sheet) -> Format:
    """The format to save `target` in. Called before marking, so that a wrong name costs no time."""
    if target.exists() and target.samefile(source):
        raise UserError(f"{target} is the sheet being marked, and is never overwritten. Choose another name.")
    kind = _SUFFIXES.get(target.suffix.lower())
    if kind is None or target.is_dir():
        raise UserError(f"Cannot save marks as {target}. End the name in .csv, .xlsx, .html, .tsv or .jsonl.")
    if target.is_file() and (data := target.read_bytes()).strip():
        try:
            loss = next(_losses(data, kind, sheet), "")
        except UserError:
            loss = _NOT_MARKS
        if loss:
            raise UserError(
                f"{target} {loss}. It was left as it is: choose another name, or delete it first."
            )
    target.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(target.parent, os.W_OK):
        raise UserError(f"Cannot save in the folder {target.parent}: permission denied.")
    return kind


def _losses(data: bytes, kind: Format, sheet: Sheet) -> Iterator[str]:
    """What an existing file holds that marking `sheet` would not write again."""
    if kind == "html":
        yield from [_NOT_MARKS] * (b'<section class="slips" id="slips">' not in data)
        return
    tables = [table for table in read_tables(data, "") if table.rows or table.hidden]
    if not tables or not any(our_columns(row.texts) for row in tables[0].rows[:30]):
        yield _NOT_MARKS
    parts = zipfile.ZipFile(io.BytesIO(data)).namelist() if data.startswith(b"PK") else []
    header, *lines = tables[0].rows
    if len(tables) > 1 or not our_columns(header.texts) or any("comment" in part.lower() for part in parts):
        yield "holds notes of your own"
    ending = sheet.headers[sheet.columns["ending"]]
    options = SheetOptions(ending_column=ending if header.texts.count(ending) == 1 else "")
    earlier = read_class_table(tables[0], "", options)
    if len(earlier.rows) != len(lines):
        yield "holds notes of your own"
    verdicts = {(row.name, row.text, row.teacher) for row in sheet.rows}
    cells = {(row.name, cell_text(cell)) for row in sheet.rows for cell in row.cells}
    read = {column for role, column in earlier.columns.items() if role != "verdict"}
    ours = {header_words(header.text(c)).removeprefix("narrator "): c for c in our_columns(header.texts)}
    with closing(VerdictCache()) as cache:
        for row, line in zip(earlier.rows, lines, strict=True):
            if row.teacher and (row.name, row.text, row.teacher) not in verdicts:
                yield f"holds verdicts of your own, such as in {row.place}; mark that file to use them"
            others = (cell_text(cell) for column, cell in enumerate(row.cells) if column not in read)
            own = [text for text in others if text not in ("", row.teacher) and (row.name, text) not in cells]
            # What was typed over the judge's words shows against what is remembered of them.
            model = line.text(ours.get("marked by", ours.get("model")))
            judged = [verdict for verdict in cache.by_judge(row).values() if verdict.model == model]
            if judged and not row.teacher and line.text(ours.get("verdict")) != "not_judged":
                for part in ("verdict", "reason", "tip"):
                    text = line.text(ours.get(part))
                    own += [text] * (text not in ("", *(cell_text(getattr(v, part)) for v in judged)))
            yield from (f"holds notes of your own, such as {in_quotes(text)} in {row.place}" for text in own)
