"""Rows of cells, as every kind of file is first read, before any column has a meaning."""

import datetime
import string
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from narrator.classroom import limits
from narrator.text import printable

Cell = str | int | float | datetime.date | datetime.time | datetime.timedelta
# Letters typed on an East Asian keyboard, and the invisible spaces and hyphens of a web page.
_PLAIN = {ord(letter) + 0xFEE0: letter for letter in string.ascii_letters + string.digits} | {
    0x200B: "",
    0xAD: "",
}


@dataclass(frozen=True, slots=True)
class Line:
    place: str
    """Where the teacher will find it: "row 5", or a file's name."""
    cells: tuple[Cell, ...]
    problem: str = ""

    def text(self, column: int | None) -> str:
        return tidy(self.cells[column]) if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    lines: list[Line]
    """No blank ones."""
    title: str = ""
    """The worksheet's name."""
    separator: str = ""
    """Set for separated text only."""
    notes: tuple[str, ...] = ()


def tidy(cell: Cell) -> str:
    """The cell as text, the same however it was typed or stored."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = unicodedata.normalize("NFC", printable(str(cell)).translate(_PLAIN))
    return "\n".join(" ".join(line.split()) for line in text.splitlines()).strip()


def filled(lines: Iterable[Line], name: str) -> list[Line]:
    """The lines that hold something. Stops reading as soon as there are too many."""
    kept: list[Line] = []
    for line in lines:
        if any(str(cell).strip() for cell in line.cells[limits.MAX_COLUMNS :]):
            raise limits.too_many_columns(name)
        if line.problem or any(str(cell).strip() for cell in line.cells):
            kept.append(line)
        if len(kept) > limits.MAX_ROWS + limits.HEADER_WITHIN_ROWS:
            raise limits.too_many_rows(name)
    return kept
