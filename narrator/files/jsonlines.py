"""JSON Lines, or one JSON array, as a table whose header is the keys."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from narrator.errors import UserError
from narrator.files.tables import MAX_COLUMNS, Cell, CellTable, TableRow, TooManyRows, too_many_columns

_OBJECT_START = re.compile(r"^(?=[ \t[]*+\{)", re.MULTILINE)
_NOT_DATA = ("//", "#", "```")


def looks_like_json(text: str) -> bool:
    return re.match(r'(?:\s*+(?://|#|```).*+)*+\s*+\[?\s*+\{\s*+"', text) is not None


def read_json_lines(text: str, name: str, max_rows: int) -> CellTable:
    columns: dict[str, str] = {}
    rows: list[TableRow] = []
    for unit, number, record in _records(text):
        if len(rows) == max_rows:
            raise TooManyRows(name, max_rows)
        if not isinstance(record, dict):
            rows.append(TableRow(number, (), "This is not a whole JSON object.", unit))
            continue
        # "Name" on one line and "name" on the next are one column.
        cells = {columns.setdefault(key.strip().lower(), key): _cell(value) for key, value in record.items()}
        if len(columns) > MAX_COLUMNS:
            raise too_many_columns(name)
        rows.append(TableRow(number, tuple(cells.get(key, "") for key in columns.values()), unit=unit))
    if not columns:
        raise UserError(f'{name} holds no JSON object. Each line should be like {{"text": …}}.')
    return CellTable([TableRow(0, tuple(columns.values()), unit="the keys"), *rows])


def _records(text: str) -> Iterator[tuple[str, int, object]]:
    whole = _parse(text)
    if isinstance(whole, list | dict):
        for number, item in enumerate(whole if isinstance(whole, list) else [whole], 1):
            yield "item", number, item
        return
    # An object may be spread over several lines, but a broken one must not take the next with it.
    number = 1
    for piece in _OBJECT_START.split(text):
        record, end = _first_object(piece)
        if end:
            yield "line", number, record
        # Not splitlines(): that also breaks at U+2028, which JSON allows inside a string.
        for offset, line in enumerate(piece[end:].split("\n"), piece.count("\n", 0, end)):
            if line.strip(" \t[],") and not line.lstrip().startswith(_NOT_DATA):
                yield "line", number + offset, None
                break
        number += piece.count("\n")


def _first_object(piece: str) -> tuple[object, int]:
    """The object that a piece begins with and where it ends, or 0 if there is none."""
    start = len(piece) - len(piece.lstrip(" \t["))
    if not piece.startswith("{", start):
        return None, 0
    for attempt in (piece, re.sub(r",(?=\s*+\}[\s,\]]*+\Z)", " ", piece)):
        with suppress(ValueError, RecursionError):
            return json.JSONDecoder(strict=False).raw_decode(attempt, start)
    return None, 0


def _parse(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def _cell(value: object) -> Cell:
    if value is None:
        return ""
    return value if isinstance(value, str | int | float) else json.dumps(value, ensure_ascii=False)
