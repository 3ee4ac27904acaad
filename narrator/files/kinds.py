"""What kind of file some bytes are, and the tables in any kind. The contents decide, not the name."""

from dataclasses import replace
from typing import Literal

from narrator.errors import UserError
from narrator.files.decoding import decode, encoding_note
from narrator.files.disk import open_archive
from narrator.files.jsonlines import looks_like_json, read_json_lines
from narrator.files.separated import Fit, read_separated, regularity
from narrator.files.tables import MAX_ROWS, CellTable
from narrator.files.word import MAIN_PART, read_word
from narrator.files.workbook import read_workbook

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_NOT_READ = {
    b"%PDF": "is a PDF. Use the file that it was made from.",
    b"{\\rtf": "is rich text. Save it as plain text or .docx.",
}


def file_kind(data: bytes, name: str) -> Literal["text", "workbook", "word"]:
    """Raises UserError, naming the kind, for one that cannot be read."""
    for start, complaint in _NOT_READ.items():
        if data.startswith(start):
            raise UserError(f"{name} {complaint}")
    if not data.startswith(b"PK\x03\x04"):
        return "workbook" if data.startswith(_OLD_OFFICE) else "text"
    with open_archive(data, name) as archive:
        parts = archive.namelist()
        is_ods = "mimetype" in parts and b"spreadsheet" in archive.read("mimetype")
    if any(map(MAIN_PART.fullmatch, parts)):
        return "word"
    if is_ods or any(part.startswith("xl/") for part in parts):
        return "workbook"
    advice = "Unzip it first." if name.lower().endswith(".zip") else "Save it as .xlsx, .csv or .docx."
    raise UserError(f"{name} is not a workbook or a Word file. {advice}")


def read_tables(
    data: bytes, name: str, *, max_rows: int = MAX_ROWS, fit: Fit = regularity
) -> list[CellTable]:
    """A workbook's sheets, a Word file's tables, or the one table of separated text or JSON."""
    kind = file_kind(data, name)
    if kind == "workbook":
        return read_workbook(data, name, max_rows)
    if kind == "word":
        return read_word(data, name, max_rows=max_rows).tables
    text = decode(data, name)
    if text.strip() and (looks_like_json(text) or name.lower().endswith((".jsonl", ".ndjson", ".json"))):
        table = read_json_lines(text, name, max_rows)
    else:
        table = read_separated(text, name, max_rows=max_rows, fit=fit)
    return [replace(table, notes=tuple(filter(None, (*table.notes, encoding_note(data, name)))))]
