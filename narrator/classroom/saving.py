"""The kinds of file that marks are saved as, and saving one without losing the teacher's work."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from narrator.classroom.mark import Mark
from narrator.classroom.options import SheetOptions
from narrator.classroom.reading import read_sheet
from narrator.classroom.report import report_html
from narrator.classroom.sheet import Sheet
from narrator.classroom.spreadsheets import as_separated, as_workbook
from narrator.errors import UserError

Format = Literal["csv", "tsv", "xlsx", "jsonl", "html"]
_SUFFIXES: dict[str, Format] = {f".{kind}": kind for kind in get_args(Format)} | {".htm": "html"}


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


def check_target(target: Path, source: Path, sheet: Sheet, options: SheetOptions) -> Format:
    """The format to save `target` in. Called before marking, so that a wrong name costs no time."""
    if target.exists() and target.samefile(source):
        raise UserError(f"{target} is the sheet being marked, and is never overwritten. Choose another name.")
    kind = _SUFFIXES.get(target.suffix.lower())
    if kind is None or target.is_dir():
        raise UserError(f"Cannot save marks as {target}. End the name in .csv, .xlsx, .html, .tsv or .jsonl.")
    if kind != "html" and target.is_file() and _verdicts_only_in(target, sheet, options):
        raise UserError(
            f"{target} holds verdicts of your own that would be lost. "
            "Mark that file instead, or choose another name."
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(target.parent, os.W_OK):
        raise UserError(f"Cannot save in the folder {target.parent}: permission denied.")
    return kind


def _verdicts_only_in(target: Path, sheet: Sheet, options: SheetOptions) -> bool:
    try:
        earlier = read_sheet(target, options.model_copy(update={"worksheet": ""}))
    except UserError:
        return False
    settled = {(row.name, row.text) for row in sheet.rows if row.teacher}
    return any(row.teacher and (row.name, row.text) not in settled for row in earlier.rows)


def save(target: Path, data: bytes) -> None:
    """All or nothing: a full disk leaves an earlier file whole."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise UserError(
            f"Cannot save {target}: {error.strerror}. If it is open in another program, close it and run "
            "this again; the verdicts are remembered."
        ) from error
