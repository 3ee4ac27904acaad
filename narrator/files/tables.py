"""Rows of cells, as every kind of file is first read, before any column has a meaning."""

import datetime
import string
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from narrator.errors import UserError
from narrator.text import printable

MAX_ROWS = 20_000
MAX_COLUMNS = 200
# A limit on rows is about those below the header, so titles and the header get some room of their own.
_HEADING_ROWS = 30
# Letters typed on an East Asian keyboard, and the invisible spaces and hyphens of a web page.
_PLAIN = {ord(c) + 0xFEE0: c for c in string.ascii_letters + string.digits} | {0x200B: "", 0xAD: ""}

Cell = str | int | float | datetime.date | datetime.time | datetime.timedelta


class UnsavedFormula(str):
    """An empty cell that stands for a formula whose result the workbook does not hold."""


class TooManyRows(UserError):
    def __init__(self, name: str, limit: int) -> None:
        super().__init__(f"{name} has more than the limit of {limit:,} rows. Split it into smaller parts.")


def too_many_columns(name: str) -> UserError:
    return UserError(f"{name} has more than the limit of {MAX_COLUMNS} columns.")


@dataclass(frozen=True, slots=True)
class TableRow:
    number: int
    """As the user's own program counts: from 1, empty rows included."""
    cells: tuple[Cell, ...]
    problem: str = ""
    unit: str = "row"

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}" if self.number else self.unit

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(map(cell_text, self.cells))

    def text(self, column: int | None) -> str:
        return cell_text(self.cells[column]) if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class CellTable:
    rows: list[TableRow]
    """No empty ones."""
    title: str = ""
    """The worksheet's name."""
    separator: str = ""
    """Set for separated text only."""
    hidden: bool = False
    notes: tuple[str, ...] = ()
    """What the user should know about how it was read."""


def cell_text(cell: Cell) -> str:
    """The cell as text, the same however it was typed or stored."""
    text = unicodedata.normalize("NFC", printable(str(cell)).translate(_PLAIN))
    return "\n".join(" ".join(line.split()) for line in text.splitlines()).strip()


def filled(rows: Iterable[TableRow], name: str, max_rows: int) -> list[TableRow]:
    """The rows that hold something. Stops reading as soon as there are too many."""
    kept: list[TableRow] = []
    for row in rows:
        if any(str(cell).strip() for cell in row.cells[MAX_COLUMNS:]):
            raise too_many_columns(name)
        if row.problem or any(str(cell).strip() or isinstance(cell, UnsavedFormula) for cell in row.cells):
            kept.append(row)
        if len(kept) > max_rows + _HEADING_ROWS:
            raise TooManyRows(name, max_rows)
    return kept
