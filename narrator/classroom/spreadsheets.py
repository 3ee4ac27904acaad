"""The marks beside the teacher's own columns, as CSV or a workbook. No cell is ever a formula."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from narrator.classroom.class_tables import FORMULA_START
from narrator.classroom.columns import column_letter
from narrator.classroom.headers import OUR_HEADERS, TEACHER_HEADER
from narrator.classroom.marks import Mark
from narrator.classroom.sheet import Sheet, read_verdict
from narrator.files import Cell, cell_text
from narrator.judging import read_mood
from narrator.publish import PALETTE
from narrator.text import printable

_FORMULA = re.compile(rf"{FORMULA_START}|[\t\r]")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")
_NOT_XML = re.compile("[\x0b\x0c\ufffe\uffff]")
_EXCEL_CELL_CHARS = 32_767
_WIDEST_COLUMN = 48
_YES_OR_NO = {True: "yes", False: "no", None: ""}


def as_separated(sheet: Sheet, marks: Sequence[Mark], separator: str) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_guarded, cells) for cells in _table(sheet, marks))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _guarded(cell: Cell) -> str:
    text = str(cell)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def as_workbook(sheet: Sheet, marks: Sequence[Mark]) -> bytes:
    from openpyxl import Workbook  # slow to import
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    table = list(_table(sheet, marks))
    book = Workbook(write_only=True)
    page = book.create_sheet("Marks")
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{column_letter(len(table[0]) - 1)}{len(table)}"
    for column, cells in enumerate(zip(*table, strict=True)):
        page.column_dimensions[column_letter(column)].width = min(
            max(len(str(c)) for c in cells) + 4, _WIDEST_COLUMN
        )
    choices = DataValidation(type="list", formula1='"match,mismatch,unsure"', allow_blank=True)
    theirs = column_letter(_layout(sheet)[1]["verdict"])
    choices.add(f"{theirs}2:{theirs}{len(table)}")
    page.data_validations.append(choices)

    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
    tint = PatternFill("solid", fgColor=PALETTE["purple"].tint.lstrip("#"))
    for number, values in enumerate(table):
        row = []
        for value in values:
            if isinstance(value, str):
                text = _NOT_XML.sub(" ", value)[:_EXCEL_CELL_CHARS]
                cell = WriteOnlyCell(page, text or None)
                if text:
                    cell.data_type = "s"
                if _FORMULA.match(text):
                    cell.quotePrefix = True  # stays text even after the teacher edits it
            else:
                cell = WriteOnlyCell(page)
                cell.value = value
            cell.alignment = wrapped
            if number == 0:
                cell.font, cell.fill = bold, tint
            row.append(cell)
        page.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _layout(sheet: Sheet) -> tuple[list[str], dict[str, int]]:
    """The teacher's columns, and one for each thing given beside the sheet, such as the class's card."""
    headers, columns = list(sheet.headers), dict(sheet.columns)
    for role, header, needed in (
        ("name", "Name", any(row.name for row in sheet.rows)),
        ("card", "End card", True),
        ("story", "Story so far", any(row.story for row in sheet.rows)),
        ("verdict", TEACHER_HEADER, True),
        ("comment", "Comment to the pupil", any(row.comment for row in sheet.rows)),
    ):
        if needed and role not in columns:
            columns[role] = len(headers)
            headers.append(header)
    return headers, columns


def _table(sheet: Sheet, marks: Sequence[Mark]) -> Iterator[list[Cell]]:
    headers, columns = _layout(sheet)
    yield [*headers, *OUR_HEADERS]
    for mark in marks:
        row, judged = mark.row, mark.judged
        cells = [printable(cell) if isinstance(cell, str) else cell for cell in row.cells]
        cells += [""] * (len(headers) - len(cells))
        written = {role: cell_text(cells[column]) for role, column in columns.items()}
        changes = {"story": row.story} if row.story and not written["story"] else {}
        if row.comment:
            changes["comment"] = row.comment
        if row.as_read and row.as_read[0] != row.name:
            changes |= {"name": row.name, "surname": ""}
        if row.card and read_mood(written["card"]) != row.card:
            changes["card"] = row.card
        if read_verdict(written["verdict"], row.card) != row.teacher:
            changes["verdict"] = row.teacher or ""
        for role in changes.keys() & columns.keys():
            cells[columns[role]] = changes[role]
        yield [
            *cells,
            mark.verdict,
            mark.mood or "",
            "" if mark.verdict == "not_judged" else round(mark.confidence, 2),
            mark.reason,
            mark.tip,
            mark.praise,
            mark.progress,
            mark.teach_next,
            _YES_OR_NO[judged.belongs],
            _YES_OR_NO[judged.settles],
            judged.feeling or "",
            ", ".join(judged.words_used),
            f"teacher ({judged.model} said {judged.verdict})" if row.teacher else judged.model,
            mark.private_note,
            headers[columns["ending"]],
        ]
