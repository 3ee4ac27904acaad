"""Reading a file of labelled endings: JSON Lines, a JSON array, CSV or TSV."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from narrator.errors import UserError
from narrator.files.text import decode, read_rows
from narrator.judging.moods import read_mood
from narrator.judging.verdict import Label
from rules.cards import Mood

MAX_BYTES = 50_000_000
_NOT_DATA = ("#", "//", "```")


@dataclass(frozen=True)
class Labelled:
    text: str
    label: Label
    story: str = ""
    also: tuple[Mood, ...] = ()
    """Other cards that fit too, and so count as neither right nor wrong."""


def read_labelled(path: Path) -> list[Labelled]:
    if not path.exists() or path.is_dir():
        raise UserError(f"There is no file at {path}.")
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UserError(f"{path.name} is over the limit of {MAX_BYTES // 1_000_000} MB. Split it.")
    text = decode(data, path.name)
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith(_NOT_DATA)]
    records = _json(lines, path.name) if lines and lines[0][1][0] in "[{" else _table(text, path.name)
    endings = [_labelled(record, f"{path.name}, {place}") for place, record in records]
    if not endings:
        raise UserError(f"{path.name} holds no endings. Each needs a text and a label.")
    return endings


def _json(lines: list[tuple[int, str]], name: str) -> Iterator[tuple[str, object]]:
    try:
        whole = json.loads("\n".join(line for _, line in lines), strict=False)
    except (ValueError, RecursionError):
        whole = None
    if whole is not None:
        items = whole if isinstance(whole, list) else [whole]
        yield from ((f"item {number}", item) for number, item in enumerate(items, 1))
        return
    for number, line in lines:
        try:
            if line not in ("[", "]"):
                yield f"line {number}", json.loads(line.removesuffix(","), strict=False)
        except (ValueError, RecursionError):
            raise UserError(f"{name}, line {number}: this is not a whole JSON object.") from None


def _table(text: str, name: str) -> Iterator[tuple[str, object]]:
    header: list[str] = []
    for number, row in enumerate(read_rows(text, name), 1):
        if {"text", "label"} <= {cell.lower() for cell in row}:
            header = row
        elif header and any(row):
            yield f"row {number}", dict(zip(header, row, strict=False))
    if text.strip() and not header:
        raise UserError(f"{name} needs a column called text and one called label.")


def _labelled(record: object, place: str) -> Labelled:
    if not isinstance(record, dict):
        raise UserError(f"{place}: this should be an object with a text and a label.")
    fields = {key.strip().lower(): value for key, value in record.items()}
    text, story, also = fields.get("text"), fields.get("story") or "", fields.get("also") or []
    if not isinstance(text, str):
        raise UserError(f"{place}: the text is missing.")
    if not isinstance(story, str):
        raise UserError(f"{place}: the story should be text.")
    names = also if isinstance(also, list) else re.findall(r"\w+", str(also))
    others = tuple(label for name in names if (label := _label(name, place)) != "none")
    return Labelled(text, _label(fields.get("label"), place), story, others)


def _label(value: object, place: str) -> Label:
    if isinstance(value, str):
        if value.strip().lower() in ("none", "neutral"):
            return "none"
        if mood := read_mood(value):
            return mood
    found = "is missing" if value in (None, "") else f"is {str(value)[:40]!r}"
    raise UserError(f"{place}: the label {found}. Use happy, sad, scary, surprise or none.")
