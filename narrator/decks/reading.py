"""Finding the cards in a word list, a table or a TOML file."""

import re
import tomllib
from pathlib import PurePath

from narrator.decks.entries import EMOJI, Entry, entry
from narrator.errors import UserError
from narrator.text import one_line
from narrator.textfiles import read_rows
from rules import COLOURS

MAX_WORDS = 300

_FIELDS = {
    "name": "word, words, name, names, card, cards, card name, term, terms, vocabulary, vocab",
    "colour": "colour, color, colours, colors, border",
    "kind": "kind, type",
    "emoji": "emoji, emojis, icon",
    "image": "image, picture, photo, file, image file, picture file",
    "other_names": "other names, synonyms, synonym, aliases, also, also called",
    "noun": "noun",
    "phrase": "phrase",
    "copies": "copies",
}
_HEADINGS = {heading: field for field, headings in _FIELDS.items() for heading in headings.split(", ")}
_TITLE = re.compile(
    r".*:|(?=.* ).*\b(?:words|word list|vocab\w*|spellings?|(?:week|unit|year|class|list) \d+\w?)\b.*", re.I
)
_NOT_A_WORD = re.compile(r"\s*(?:#(?![,;\t])|```|[-=_*]{3,}\s*$)")  # comments and rules
_BULLET = re.compile(r"^(?:[-*•·–◦▪]\s*|\(?\d+[.)]\s*)")
_MEANING = re.compile(r"\s+[-–—=]\s.*|:\s.*|\s+\(.*\)$")
_IMAGE = re.compile(r"data:.*|.*\.(?:png|jpe?g|gif|webp|svg)", re.IGNORECASE)

_Rows = list[tuple[int, list[str]]]


def _field(heading: str) -> str | None:
    return _HEADINGS.get(" ".join(re.findall(r"[a-z]+", re.sub(r"\(.*\)", "", heading.lower()))))


def _check_size(count: int, file: PurePath) -> None:
    if count > MAX_WORDS:
        raise UserError(f"{file.name} has {count} words, and a deck takes {MAX_WORDS} at most. Split it up.")


def read_list(text: str, file: PurePath) -> tuple[str, list[Entry]]:
    """The title, if there is one, and the cards."""
    is_table = file.suffix.lower() in (".csv", ".tsv")
    lines = ["" if _NOT_A_WORD.match(line) else line for line in text.split("\n")]
    if not is_table:
        lines = [
            _MEANING.sub("", line) if "\t" not in line and len(line) < 500 else line
            for line in map(_unlabelled, lines)
        ]
    rows = [(n, row) for n, row in enumerate(read_rows("\n".join(lines), file.name), start=1) if any(row)]
    _check_size(len(rows) if len(rows) > MAX_WORDS + 10 else 0, file)
    place = f"{file.name}, {'row' if is_table else 'line'}"
    if (at := _heading_row(rows)) is not None:
        title = next(filter(None, rows[0][1])) if at else ""
        found = _under_headings(rows[at][1], rows[at + 1 :], place)
    else:
        first = list(filter(None, rows[0][1])) if rows else []
        title = rows.pop(0)[1][0] or first[0] if len(first) == 1 and _TITLE.fullmatch(first[0][:200]) else ""
        found = _without_headings(rows, is_table)
    _check_size(len(found), file)
    return title.rstrip(":"), [entry(f"{place} {number}", fields) for number, fields in found]


def _unlabelled(line: str) -> str:
    """A line like "Animals: cat, dog, hen" is three words, where "cat: a small pet" is one."""
    _, colon, rest = line.partition(": ")
    items = rest.split(",")
    return rest if colon and len(items) > 2 and all(len(item.split()) <= 2 for item in items) else line


def _heading_row(rows: _Rows) -> int | None:
    for at, (_, row) in enumerate(rows[:10]):
        cells = [cell for cell in row if cell]
        only_titles_above = all(sum(map(bool, above)) == 1 for _, above in rows[:at])
        if len(cells) == 1:
            # Further down a plain list, "name" or "card" is one of the words.
            is_first = all(_TITLE.fullmatch(" ".join(above).strip()[:200]) for _, above in rows[:at])
            if is_first and _field(cells[0]) == "name":
                return at
        elif len(rows) > at + 1 or all(map(_field, cells)):
            fields = [_field(cell) for cell in cells]
            known = sum(field is not None for field in fields)
            if (
                (known >= 2
                and known * 2 >= len(cells))
                or (only_titles_above and "name" in fields and len(rows) > 8)
            ):
                return at
    return None


def _under_headings(headings: list[str], rows: _Rows, place: str) -> list[tuple[int, dict[str, str]]]:
    columns: dict[str, int] = {}
    for column, heading in enumerate(headings):
        if field := _field(heading):
            columns.setdefault(field, column)
    if "name" not in columns:
        raise UserError(
            f"{place.rsplit(',', 1)[0]} needs a column headed 'word'. Add that heading above the words."
        )
    found = []
    for number, row in rows:
        fields = {field: row[column] for field, column in columns.items() if column < len(row)}
        if EMOJI.fullmatch(fields.get("image", "")):  # a column called "picture" may hold either
            fields["emoji"] = fields.pop("image")
        if any(fields.values()) and row != headings:
            found.append((number, fields))
    return found


def _without_headings(rows: _Rows, is_table: bool) -> list[tuple[int, dict[str, str]]]:
    """Each column is known by what is in it. Several columns of words are a grid, or words and meanings."""
    columns: dict[str, int] = {}
    wordy: list[int] = []
    for column in range(max((len(row) for _, row in rows), default=0)):
        cells = [row[column] for _, row in rows if column < len(row) and row[column]]
        if all(re.fullmatch(r"\d+[.)]?", cell) for cell in cells):
            continue
        if all(EMOJI.fullmatch(cell) for cell in cells):
            columns.setdefault("emoji", column)
        elif all(_IMAGE.fullmatch(cell) for cell in cells):
            columns.setdefault("image", column)
        elif wordy and len(rows) > 3 and sum(cell.lower() in COLOURS for cell in cells) * 2 > len(cells):
            columns.setdefault("colour", column)
        else:
            wordy.append(column)
    short = all(len(cell.split()) <= 3 for _, row in rows for cell in row)
    if not (len(rows) <= 3 or (short and not columns and (len(rows) < 8 or not is_table))):
        wordy = wordy[:1]
    return [
        (
            number,
            {"name": name}
            | {field: row[at] for field, at in columns.items() if at < len(row) and len(wordy) == 1},
        )
        for number, row in rows
        for column in wordy
        if column < len(row) and (name := _BULLET.sub("", row[column])) and not name.endswith(":")
    ]


def read_toml(text: str, file: PurePath) -> tuple[str, list[Entry]]:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = " Use straight quotation marks." if re.search(r"=\s*\[?[“‘]", text) else ""
        raise UserError(f"{file.name} is not valid TOML: {error}.{hint}") from error
    if isinstance(deck := document.get("deck"), dict):
        document |= deck
    if document.get("version", 1) != 1:
        raise UserError(
            f"{file.name} is a deck for a newer Story Narrator. Update, or remove its version line."
        )
    written: list[object] = []
    for key, value in document.items():
        if key in ("words", "cards", "card"):
            if not isinstance(value, list):
                raise UserError(
                    f'{file.name}: begin each card with [[cards]], or write words = ["cat", "dog"].'
                )
            written += value
        elif key not in ("name", "title", "description", "version", "family", "deck"):
            raise UserError(
                f"{file.name}: a deck has a name, and words or [[cards]], but no {one_line(key)!r}."
            )
    _check_size(len(written), file)
    found = [(f"{file.name}, card {number}", card) for number, card in enumerate(written, start=1)]
    entries = [
        entry(where, fields) for where, card in found if (fields := _toml_card(where, card)) is not None
    ]
    return str(document.get("name") or document.get("title") or ""), entries


def _toml_card(where: str, card: object) -> dict[str, str] | None:
    if not isinstance(card, dict):
        return {"name": str(card)} if isinstance(card, str | int) else {}
    if card.get("kind") in ("end", "once", "wild", "jolly"):
        return None  # a copy of a built-in deck: every game brings its own special cards
    fields = {}
    for key, value in card.items():
        if field := _field(key):
            fields[field] = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        elif key not in ("id", "drawing"):
            raise UserError(f"{where}: a card has no {one_line(key)!r}. It can have: {', '.join(_FIELDS)}.")
    return fields
