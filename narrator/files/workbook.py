"""Excel and OpenDocument workbooks, as a table for each worksheet."""

import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from narrator.errors import UserError
from narrator.files.disk import damaged, open_archive
from narrator.files.tables import Cell, CellTable, TableRow, UnsavedFormula, filled

_MAX_AREA = 8_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>(?!</)')
_NO_RESULT = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*+><f[^<>]*+(?:(?<=/)>|>([^<]*+)</f>)'
    rb"(?:<v ?/>|<v>(?:#NAME\?)?</v>)?</c>"
)
_FORMULA_MARK = "\ue000="
# A real formula calls a function or names a cell. "=2 was all she had" is a child's writing.
_CALCULATION = re.compile(r"$|[\w.]+\(|(?:[^ ]*!|'.*'!)?\$?[A-Z]{1,3}\$?\d+ ?(?:$|[-+*/&:])")


def read_workbook(data: bytes, name: str, max_rows: int) -> list[CellTable]:
    zipped = data.startswith(b"PK")
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(_prepared(data, name) if zipped else data)) as book:
            return [
                CellTable(
                    filled(_rows(book.get_sheet_by_name(sheet.name)), name, max_rows) if shown else [],
                    title=sheet.name,
                    hidden=not shown,
                )
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
                for shown in [sheet.visible == SheetVisibleEnum.Visible]
            ]
    except CalamineError as error:
        if zipped:
            raise damaged(name) from error
        raise UserError(
            f"{name} is an old Word file, or is damaged or locked with a password. Save it as .xlsx or .docx."
        ) from error


def _prepared(data: bytes, name: str) -> bytes:
    """Calamine sets aside memory for a sheet's whole rectangle, and shows an unsaved formula as empty."""
    copy = io.BytesIO()
    with open_archive(data, name) as archive, zipfile.ZipFile(copy, "w") as prepared:
        for part in dict.fromkeys(archive.namelist()):
            content = archive.read(part)
            if "worksheets/" in part.lower():
                _check_area(content, name)
                as_text = rf'<c r="\1" t="inlineStr"><is><t>{_FORMULA_MARK}\2</t></is></c>'
                content = _NO_RESULT.sub(as_text.encode(), content)
            prepared.writestr(part, content)
    return copy.getvalue()


def _check_area(worksheet: bytes, name: str) -> None:
    height, letters = 0, b""
    for cell in _FILLED_CELL.finditer(worksheet):
        height, letters = max(height, int(cell[2])), max(letters, cell[1].rjust(3, b"@"))
    width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
    if height * width > _MAX_AREA:
        corner = f"column {letters.lstrip(b'@').decode()} and row {height:,}"
        raise UserError(f"{name} is too large: it has cells as far as {corner}. Delete the stray ones.")


def _rows(sheet: CalamineSheet) -> Iterator[TableRow]:
    if sheet.start is None:
        return
    # Cells merged downwards share a value. Cells merged across are a title, which stays one cell.
    merged = {start: end[0] for start, end in sheet.merged_cell_ranges or ()}
    shared: dict[int, tuple[int, Cell]] = {}
    for index, values in enumerate(sheet.iter_rows()):
        if values.count("") == len(values):
            continue
        cells: list[Cell] = [*[""] * sheet.start[1], *map(_cell, values)]
        for column, cell in enumerate(cells):
            if (index, column) in merged:
                shared[column] = merged[index, column], cell
            elif column in shared and index <= shared[column][0]:
                cells[column] = shared[column][1]
        yield TableRow(index + 1, tuple(cells))


def _cell(value: Cell) -> Cell:
    if isinstance(value, str) and value.startswith(_FORMULA_MARK):
        return UnsavedFormula() if _CALCULATION.match(value, len(_FORMULA_MARK)) else value[1:]
    return int(value) if isinstance(value, float) and value.is_integer() else value
