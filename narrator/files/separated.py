"""CSV and its relatives, whatever the separator."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from narrator.files.tables import MAX_COLUMNS, MAX_ROWS, CellTable, TableRow, filled

Fit = Callable[[CellTable], tuple[int, ...]]
"""How well a separator has cut a file's first rows. The highest wins."""

_SEPARATORS = "\t;,|"
_SAMPLE_CHARS, _SAMPLE_ROWS = 100_000, 100
_DECLARED = re.compile(r'"?sep=([^\w\n])"?[^\w\n]*\n', re.IGNORECASE)


def regularity(table: CellTable) -> tuple[int, ...]:
    """How many rows were cut into the same number of cells, and how many were cut at all."""
    widths = Counter(len(row.cells) for row in table.rows if len(row.cells) > 1)
    return max(widths.values(), default=0), widths.total()


def read_separated(text: str, name: str, *, max_rows: int = MAX_ROWS, fit: Fit = regularity) -> CellTable:
    def sample(separator: str) -> CellTable:
        rows = islice(_rows(text[:_SAMPLE_CHARS], separator, []), _SAMPLE_ROWS)
        return CellTable(list(rows), separator=separator)

    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(map(sample, _SEPARATORS), key=fit).separator
    notes: list[str] = []
    rows = filled(_rows(text, separator, notes), name, max_rows)
    return CellTable(rows, separator=separator, notes=tuple(notes))


def _rows(text: str, separator: str, notes: list[str]) -> Iterator[TableRow]:
    # Not the csv module: there one stray quotation mark swallows the rows below it, and dialogue
    # at the start of a cell loses its marks. Here a cell is quoted only if it also closes properly.
    mark = re.escape(separator)
    cell = re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *+|([^{mark}\n]*+))({mark}|\n|\Z)')
    blank = re.compile(rf"(?:[ {mark}]*+\n)*+")

    def read(start: int, end: int) -> tuple[list[str], int]:
        cells: list[str] = []
        for found in cell.finditer(text, start, end):
            value = found[2] if found[1] is None else found[1].replace('""', '"')
            if len(cells) < MAX_COLUMNS or value.strip():
                cells.append(value)
            if found[3] != separator or len(cells) > MAX_COLUMNS:
                break
        return cells, found.end()

    position = number = 0
    while (skipped := blank.match(text, position)) and (start := skipped.end()) < len(text):
        number += 1 + text.count("\n", position, start)
        cells, position = read(start, len(text))
        if _are_rows(text[start:position], separator, len(cells)):
            notes.append(
                f"A quotation mark in row {number} is left open. The next line was read as a new row."
            )
            cells, position = read(start, text.index("\n", start) + 1)
        yield TableRow(number, tuple(cells))


def _are_rows(record: str, separator: str, width: int) -> bool:
    """Whether a quoted cell of several lines is really whole rows between two stray quotation marks."""
    lines = [line for line in record.split("\n", _SAMPLE_ROWS) if line.strip()]
    if len(lines) < 2 or width < 2 or len(lines) + width < 5 or record.count('"') != 2:
        return False
    # In writing a space follows a comma, and in a row it seldom does.
    spaced = lines[0].partition(separator)[2].startswith(" ") and not lines[0].startswith('"')
    cut = re.compile(re.escape(separator) + ("" if spaced else "(?! |$)"))
    starts = {(first.isupper(), first.isdigit()) for line in lines for first in line.lstrip('" ')[:1]}
    return len(starts) == 1 and all(len(cut.findall(line)) >= width - 1 for line in lines)
