"""Finding the cards in a word list or a table."""

import re
from pathlib import PurePath

from narrator.decks.entries import EMOJI, MAX_WORDS, Entry, check_size, entry
from narrator.decks.headings import field, group, is_note
from narrator.decks.lines import BULLET, TITLE, plain_lines, take_title, without_comments
from narrator.errors import UserError
from narrator.files.text import read_rows
from rules import COLOURS

_IMAGE = re.compile(r"data:.*|.*\.(?:png|jpe?g|gif|webp|svg)", re.IGNORECASE)
_MAX_COLUMNS = 2 * MAX_WORDS

_Rows = list[tuple[int, list[str]]]
_Found = list[tuple[int, dict[str, str]]]
"""The fields of each card, with the number of its row."""


def read_list(text: str, file: PurePath) -> tuple[str, list[Entry]]:
    """The title, if there is one, and the cards."""
    is_table = file.suffix.lower() in (".csv", ".tsv")
    title, lines = take_title(text.split("\n"))
    lines = without_comments(lines)
    rows = _rows(lines, file)
    at = _heading_row(rows)
    if not is_table and (at is None or sum(map(bool, rows[at][1])) == 1):
        rows = _rows(plain_lines(lines), file)
        at = _heading_row(rows)
    if at is not None:
        title = title or (_cells(rows[0][1])[0] if at else "")
        found = _under_headings(rows[at][1], rows[at + 1 :], file)
    else:
        first = _cells(rows[0][1]) if rows else []
        if len(first) == 1 and TITLE.fullmatch(first[0][:200]) and not group(first[0]):
            title, rows = title or first[0], rows[1:]
        found = _without_headings(rows, is_table)
    check_size(len(found), file)
    place = f"{file.name}, {'row' if is_table else 'line'}"
    return title.rstrip(":"), [entry(f"{place} {number}", fields) for number, fields in found]


def _rows(lines: list[str], file: PurePath) -> _Rows:
    rows = [(n, row) for n, row in enumerate(read_rows("\n".join(lines), file.name), start=1) if any(row)]
    if (most := max([len(rows), *(len(_cells(row)) for _, row in rows)])) > 2 * MAX_WORDS:
        check_size(most, file)
    return [(number, row[:_MAX_COLUMNS]) for number, row in rows]


def _cells(row: list[str]) -> list[str]:
    return [cell for cell in row if cell]


def _are_groups(cells: list[str]) -> bool:
    """Headings like "Characters, Places, Things", each over a column of words."""
    return len(cells) > 1 and all(map(group, cells)) and len({key for c in cells for key in group(c)}) == 1


def _heading_row(rows: _Rows) -> int | None:
    for at, (_, row) in enumerate(rows[:10]):
        cells = _cells(row)
        if len(cells) == 1:
            # Further down a plain list, "name" or "card" is one of the words.
            is_first = all(TITLE.fullmatch(" ".join(above).strip()[:200]) for _, above in rows[:at])
            if is_first and field(cells[0]) == "name":
                return at
        elif any(cell.isdigit() or EMOJI.fullmatch(cell) for cell in cells):
            continue
        elif len(rows) > at + 1 or all(map(field, cells)):
            fields = [name for cell in cells if (name := field(cell))]
            known = len(fields) + sum(map(is_note, cells))
            on_top = all(len(_cells(above)) == 1 for _, above in rows[:at])
            if fields and known >= 2 and known * 2 >= len(cells) and (on_top or len(fields) >= 2):
                return at
            if on_top and (_are_groups(cells) or (len(rows) > 8 and _may_head(fields, at))):
                return at
    return None


def _may_head(fields: list[str], at: int) -> bool:
    """Over a long table, one sure heading is enough."""
    return "name" in fields or (at == 0 and bool({"colour", "emoji", "other_names"} & set(fields)))


def _under_headings(headings: list[str], rows: _Rows, file: PurePath) -> _Found:
    if _are_groups(_cells(headings)):
        return [
            (number, {"name": name, **group(heading)})
            for number, row in rows
            for heading, name in zip(headings, row, strict=False)
            if heading and name
        ]
    columns: dict[str, int] = {}
    for column, heading in enumerate(headings):
        if name := field(heading):
            columns.setdefault(name, column)
    if "name" not in columns:
        others = [n for n, heading in enumerate(headings) if not field(heading) and not is_note(heading)]
        if len(others) != 1:
            raise UserError(f"{file.name} needs a column headed 'word'. Add that heading above the words.")
        columns["name"] = others[0]
    if rows and re.fullmatch(r"total:?(?: \d+)+", " ".join(_cells(rows[-1][1])), re.IGNORECASE):
        rows = rows[:-1]
    found = []
    for number, row in rows:
        fields = {name: row[column] for name, column in columns.items() if column < len(row)}
        if EMOJI.fullmatch(fields.get("image", "")):  # a column called "picture" may hold either
            fields["emoji"] = fields.pop("image")
        if any(fields.values()) and row != headings:
            found.append((number, fields))
    return found


def _without_headings(rows: _Rows, is_table: bool) -> _Found:
    """Each column is known by what is in it. Several columns of words are a grid, or words and meanings."""
    columns: dict[str, int] = {}
    wordy: list[int] = []
    for column in range(max((len(row) for _, row in rows), default=0)):
        cells = [row[column] for _, row in rows if column < len(row) and row[column]]
        colours = sum(cell.lower() in COLOURS for cell in cells)
        if all(re.fullmatch(r"\d+[.)]?", cell) for cell in cells):
            continue
        if all(EMOJI.fullmatch(cell) for cell in cells):
            columns.setdefault("emoji", column)
        elif all(_IMAGE.fullmatch(cell) for cell in cells):
            columns.setdefault("image", column)
        elif wordy and len(rows) > 3 and colours * 2 > len(cells):
            columns.setdefault("colour", column)
        elif wordy and len(rows) > 3 and all("kind" in group(cell) for cell in cells):
            columns.setdefault("kind", column)
        else:
            wordy.append(column)
    short = all(len(cell.split()) <= 3 for _, row in rows for cell in row)
    if not (len(rows) <= 3 or (short and not columns and (len(rows) < 8 or not is_table))):
        wordy = wordy[:1]
    found: _Found = []
    label: dict[str, str] = {}
    for number, row in rows:
        beside = {name: row[at] for name, at in columns.items() if at < len(row) and row[at]}
        for word in (BULLET.sub("", row[column]) for column in wordy if column < len(row)):
            if word.endswith(":"):
                label = group(word)
            elif word:
                found.append((number, {**label, **(beside if len(wordy) == 1 else {}), "name": word}))
    return found
