"""Excel workbooks, as one grid for each visible worksheet."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from narrator.classroom import limits
from narrator.classroom.grid import Cell, Grid, Line, filled
from narrator.errors import UserError

_EXCEL_ROWS = 1_048_576


def read_workbook(data: bytes, name: str) -> list[Grid]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            grids = _grids(data, name, results=False)
            if any(_is_formula(cell) for grid in grids for line in grid.lines for cell in line.cells):
                return list(map(_with_results, grids, _grids(data, name, results=True)))
            return grids
    except UserError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise UserError(f"{name} is damaged and cannot be opened. Try saving it again.") from error


def _grids(data: bytes, name: str, *, results: bool) -> list[Grid]:
    from openpyxl import load_workbook  # slow to import

    with closing(
        load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    ) as book:
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return [Grid(filled(_lines(sheet), name), title=sheet.title) for sheet in visible]


def _lines(sheet: Any) -> Iterator[Line]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs record the wrong size
    rows = sheet.iter_rows(max_col=limits.MAX_COLUMNS + 1, values_only=True)
    for number, values in zip(range(1, _EXCEL_ROWS + 1), rows, strict=False):
        if values.count(None) == len(values):
            continue
        width = max(column for column, value in enumerate(values, 1) if value is not None)
        cells = (
            unescape(v) if isinstance(v, str) else v if isinstance(v, Cell) else _formula(v)
            for v in values[:width]
        )
        yield Line(f"row {number}", tuple(cells))


def _formula(value: object) -> str:
    """An array formula is an object, and an empty cell is None."""
    return "" if value is None else str(getattr(value, "text", None) or "=")


def _is_formula(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.startswith("=")


def _with_results(typed: Grid, worked_out: Grid) -> Grid:
    """Formulas give their saved results. Writing that only begins with = has none, and stays as typed."""
    results = {line.place: dict(enumerate(line.cells)) for line in worked_out.lines}
    lines = []
    for line in typed.lines:
        saved = results.get(line.place, {})
        cells = (
            cell if saved.get(column, "") in ("", "#NAME?") and _is_writing(cell) else saved.get(column, "")
            for column, cell in enumerate(line.cells)
        )
        lines.append(Line(line.place, tuple(cells)))
    return Grid(lines, title=typed.title)


def _is_writing(cell: Cell) -> bool:
    """A formula with an empty result calls a function or names another cell."""
    return re.match(r"=[\w.]+\(|=(?:.*!)?\$?[A-Z]{1,3}\$?\d+$", str(cell)) is None
