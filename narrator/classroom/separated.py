"""CSV and its relatives, whatever the separator."""

import re
from collections.abc import Iterator
from itertools import islice

from narrator.classroom import limits
from narrator.classroom.grid import Grid, Line, filled
from narrator.classroom.headers import find_header, key
from narrator.classroom.options import SheetOptions
from rules.cards import MOODS

_SEPARATORS = ",;\t|"
_SAMPLE_CHARS = 200_000
_DECLARED = re.compile(r'"?sep=([^\w\n])"?[^\w\n]*\n', re.IGNORECASE)


def read_separated(text: str, name: str, options: SheetOptions) -> Grid:
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:_SAMPLE_CHARS], candidate, options))
    return Grid(filled(_lines(text, separator), name), separator=separator)


def _fit(sample: str, separator: str, options: SheetOptions) -> tuple[int, int]:
    """Endings are full of commas, so the header decides; rows of one width only break a tie."""
    lines = list(islice(_lines(sample, separator), 2 * limits.HEADER_WITHIN_ROWS))
    header = find_header(lines, options)
    widths = [len(line.cells) for line in lines if len(line.cells) > 1]
    regular = max(map(widths.count, widths), default=0)
    # In a bare list of endings the commas are the pupils' own.
    punctuation = sample.count(separator) == sample.count(f"{separator} ") > 0 and not any(
        key(str(cell)) in MOODS for line in lines for cell in line.cells
    )
    return header.roles if header else 0, -1 if punctuation else regular


def _lines(text: str, separator: str) -> Iterator[Line]:
    # Not the csv module: there one stray quotation mark swallows the pupils below it, and dialogue
    # at the start of a cell loses its marks. Here a cell is quoted only if it also closes properly.
    mark = re.escape(separator)
    cell = re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *+|([^{mark}\n]*+))({mark}|\n|\Z)')
    blank = re.compile(rf"[ {mark}]*+\n")
    position, number = 0, 0
    while position < len(text):
        number += 1
        if skipped := blank.match(text, position):
            position = skipped.end()
            continue
        cells: list[str] = []
        for found in cell.finditer(text, position):
            value = found[2] if found[1] is None else found[1].replace('""', '"')
            if len(cells) < limits.MAX_COLUMNS or (value.strip() and len(cells) == limits.MAX_COLUMNS):
                cells.append(value)
            position = found.end()
            if found[3] != separator:
                break
        yield Line(f"row {number}", tuple(cells))
