"""The marks beside the teacher's own columns, as CSV or a workbook. No cell is ever a formula."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from narrator.classroom.columns import letter
from narrator.classroom.grid import Cell, tidy
from narrator.classroom.headers import OUR_HEADERS, TEACHER_HEADER
from narrator.classroom.mark import PRIVATE_LOOK, Mark
from narrator.classroom.sheet import FORMULA_START, Sheet
from narrator.classroom.verdicts import read_verdict
from narrator.publish.palette import PALETTE
from narrator.text import printable

_FORMULA = re.compile(rf"{FORMULA_START}|[\t\r]")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")
_NOT_XML = re.compile("[\x0b\x0c\ufffe\uffff]")
_EXCEL_CELL_CHARS = 32_767
_WIDEST_COLUMN = 48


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
    page.auto_filter.ref = f"A1:{letter(len(table[0]) - 1)}{len(table)}"
    for column, cells in enumerate(zip(*table, strict=True)):
        page.column_dimensions[letter(column)].width = min(
            max(len(str(c)) for c in cells) + 4, _WIDEST_COLUMN
        )
    choices = DataValidation(type="list", formula1='"match,mismatch,unsure"', allow_blank=True)
    theirs = letter(_verdict_column(sheet))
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


def _verdict_column(sheet: Sheet) -> int:
    """The teacher's own, or an empty one beside our verdict for them to fill in."""
    return len(sheet.headers) if sheet.verdict_column is None else sheet.verdict_column


def _table(sheet: Sheet, marks: Sequence[Mark]) -> Iterator[list[Cell]]:
    added = [TEACHER_HEADER] if sheet.verdict_column is None else []
    theirs = _verdict_column(sheet)
    yield [*sheet.headers, *added, *OUR_HEADERS]
    for mark in marks:
        cells = [printable(cell) if isinstance(cell, str) else cell for cell in mark.row.cells] + [""] * len(
            added
        )
        if read_verdict(tidy(cells[theirs]), mark.row.card) != mark.teacher:
            cells[theirs] = mark.teacher or ""
        yield [
            *cells,
            mark.verdict,
            mark.mood or "",
            "" if mark.verdict == "not_judged" else round(mark.confidence, 2),
            mark.reason,
            mark.tip,
            f"teacher ({mark.model} said {mark.judged})" if mark.teacher else mark.model,
            PRIVATE_LOOK if mark.private_look else "",
        ]
