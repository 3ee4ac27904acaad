"""Reading a file of labelled endings, in any kind of table."""

import re
from dataclasses import dataclass
from pathlib import Path

from narrator.errors import UserError
from narrator.files import CellTable, TableRow, read_file, read_tables, regularity
from narrator.judging.moods import read_mood
from narrator.judging.verdict import Label
from rules import Mood

MAX_BYTES = 50_000_000
_MAX_ROWS = 1_000_000


@dataclass(frozen=True)
class Labelled:
    text: str
    label: Label
    story: str = ""
    also: tuple[Mood, ...] = ()
    """Other cards that fit too, and so count as neither right nor wrong."""


def read_labelled(path: Path) -> list[Labelled]:
    """A doubtful row is refused by its place: a score on part of a file would mislead."""
    tables = read_tables(read_file(path, MAX_BYTES), path.name, max_rows=_MAX_ROWS, fit=_fit)
    endings = []
    for table in tables:
        header: list[str] = []
        for row in table.rows:
            place = ", ".join(filter(None, (path.name, table.title, row.place)))
            if row.problem:
                raise UserError(f"{place}: {row.problem[0].lower()}{row.problem[1:]}")
            if _is_header(row):
                header = [text.lower() for text in row.texts]
            elif header and not (row.text(0).startswith(("#", "//", "```")) and not any(row.texts[1:])):
                if table.separator and any(row.texts[len(header) :]):
                    raise UserError(f"{place}: there are more cells than headers. Check its quotation marks.")
                endings.append(_labelled(dict(zip(header, row.texts, strict=False)), place))
    if not endings:
        raise UserError(f"{path.name} holds no endings. It needs a column called text and one called label.")
    return endings


def _is_header(row: TableRow) -> bool:
    return {"text", "label"} <= {text.lower() for text in row.texts}


def _fit(table: CellTable) -> tuple[int, ...]:
    return any(map(_is_header, table.rows)), *regularity(table)


def _labelled(fields: dict[str, str], place: str) -> Labelled:
    also = (_label(name, place) for name in re.findall(r"\w+", fields.get("also", "")))
    others = tuple(label for label in also if label != "none")
    return Labelled(
        fields.get("text", ""), _label(fields.get("label", ""), place), fields.get("story", ""), others
    )


def _label(text: str, place: str) -> Label:
    if text.lower() in ("none", "neutral"):
        return "none"
    if mood := read_mood(text):
        return mood
    found = f"is {text[:40]!r}" if text else "is missing"
    raise UserError(f"{place}: the label {found}. Use happy, sad, scary, surprise or none.")
