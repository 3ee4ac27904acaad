"""A class sheet: one row for each pupil, with the teacher's own cells kept beside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from narrator.classroom import limits
from narrator.classroom.columns import Columns, find_columns, guess_headers
from narrator.classroom.grid import Cell, Grid, Line, tidy
from narrator.classroom.headers import TEACHER_HEADER, find_header, key, our_columns
from narrator.classroom.options import ChoiceNeeded, SheetOptions
from narrator.classroom.verdicts import read_verdict
from narrator.errors import UserError
from narrator.judging import read_mood
from narrator.judging.verdict import VerdictKind
from rules.cards import MOODS, Mood

FORMULA_START = r"\s*[=+\-@＝＋－＠]"
_GUARD = re.compile(rf"^'(?={FORMULA_START})")


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """Where the teacher will find it: "row 5", or a file's name."""
    name: str
    card: Mood | None
    text: str
    story: str = ""
    teacher: VerdictKind | None = None
    problem: str = ""
    """Why it cannot go to the judge, in words for the teacher."""
    cells: tuple[Cell, ...] = ()
    """One for each of the sheet's headers."""


@dataclass(frozen=True)
class Sheet:
    name: str
    headers: tuple[str, ...]
    """The teacher's own columns, without those that an earlier marking added."""
    rows: tuple[Row, ...]
    verdict_column: int | None = None
    separator: str = ""
    notes: tuple[str, ...] = ()
    """What the teacher should know about how it was read."""


def make_sheet(grid: Grid, name: str, options: SheetOptions) -> Sheet:
    notes = list(grid.notes)
    headers, lines = _split_header(grid, name, options, notes)
    if ours := our_columns(headers):
        notes.append(
            f"This sheet was marked before. Those marks are made afresh; “{TEACHER_HEADER}” is kept."
        )
        lines = [_unguarded(line) for line in lines]
    columns = find_columns(headers, lines, options, name)
    lines = [line for line in lines if _is_pupil(line, headers, columns)]
    if not lines:
        raise UserError(f"{name} has a header but no pupils below it.")
    if len(lines) > limits.MAX_ROWS:
        raise limits.too_many_rows(name)
    if options.card is None and not any(line.text(columns.card) for line in lines):
        raise ChoiceNeeded(
            f"{name} does not say which End card each pupil had. Did all have one?", "card", MOODS
        )
    if not columns.names:
        notes.append("No column is headed as the names, so pupils are listed by row.")
    if options.card and any(read_mood(line.text(columns.card)) not in (None, options.card) for line in lines):
        notes.append(f"Rows with a card of their own keep it; {options.card} is used for the rest.")

    if grid.separator:
        lines = [_rejoined(line, len(headers), columns, grid.separator, notes) for line in lines]
    headers += [""] * (max(len(line.cells) for line in lines) - len(headers))
    kept = [
        c
        for c, header in enumerate(headers)
        if c not in ours and (header or any(line.text(c) for line in lines))
    ]
    return Sheet(
        name,
        tuple(headers[column] for column in kept),
        tuple(_row(line, columns, kept, options, notes) for line in lines),
        kept.index(columns.verdict) if columns.verdict in kept else None,
        grid.separator,
        tuple(notes),
    )


def _split_header(
    grid: Grid, name: str, options: SheetOptions, notes: list[str]
) -> tuple[list[str], list[Line]]:
    if not grid.lines:
        raise UserError(f"{name} is empty.")
    header = find_header(grid.lines, options)
    if header is None or header.roles == 1:
        if guessed := guess_headers(grid.lines, one_card=options.card is not None):
            notes.append(
                f"There is no header row, so the columns were read as: {', '.join(filter(None, guessed))}."
            )
            return guessed, grid.lines
        # Titles are narrower than the table below them.
        widths = [
            sum(bool(tidy(cell)) for cell in line.cells) for line in grid.lines[: limits.HEADER_WITHIN_ROWS]
        ]
        wide = next((index for index, width in enumerate(widths) if width > 1), 0)
        index = header.index if header else wide
    else:
        index = header.index
    return [_GUARD.sub("", tidy(cell)) for cell in grid.lines[index].cells], grid.lines[index + 1 :]


def _unguarded(line: Line) -> Line:
    """Takes off the apostrophe that keeps a cell of a marked CSV file from being a formula."""
    return replace(line, cells=tuple(_GUARD.sub("", c) if isinstance(c, str) else c for c in line.cells))


def _is_pupil(line: Line, headers: Sequence[str], columns: Columns) -> bool:
    """Not a ruled line, a total, or the header again where two classes were pasted together."""
    if line.problem:
        return True
    name = key(" ".join(map(line.text, columns.names)))
    ending, card = line.text(columns.ending), line.text(columns.card)
    if ending == headers[columns.ending] and all(line.text(c) == headers[c] for c in columns.names):
        return False
    if read_mood(card) or ending.strip("-`"):
        return not (name in ("total", "totals") and ending.isdigit())
    return name not in ("", "total", "totals", "average") and not line.text(0).startswith(("```", "# "))


def _rejoined(line: Line, width: int, columns: Columns, separator: str, notes: list[str]) -> Line:
    """An ending typed without quotation marks spills into more cells than the header has."""
    if not any(tidy(cell) for cell in line.cells[width:]):
        return replace(line, cells=line.cells[:width])
    if columns.ending != width - 1:
        problem = (
            f"It has more cells than the header. Put quotation marks round any cell that holds {separator!r}."
        )
        return replace(line, problem=problem)
    if width > 1:
        notes.append(
            f"{line.place.capitalize()} has more cells than the header. They were read as part of its ending."
        )
    ending = separator.join(map(str, line.cells[width - 1 :])).rstrip(separator)
    return replace(line, cells=(*line.cells[: width - 1], ending))


def _row(line: Line, columns: Columns, kept: list[int], options: SheetOptions, notes: list[str]) -> Row:
    written = line.text(columns.card)
    card = read_mood(written) if written else options.card
    text, story = line.text(columns.ending), line.text(columns.story) or tidy(options.story)
    verdict = line.text(columns.verdict)
    teacher = read_verdict(verdict, card)
    if verdict.strip("-") and teacher is None:
        notes.append(
            f"Your verdict “{verdict[:40]}” in {line.place} was not used. Write match, mismatch or unsure."
        )
    problem = line.problem
    if not problem and max(len(text), len(story)) > limits.MAX_TEXT_CHARS:
        problem = f"The writing is longer than the limit of {limits.MAX_TEXT_CHARS:,} characters."
    if not problem and card is None and text:
        fault = f"“{written[:40]}” is not an End card" if written else "There is no End card"
        problem = f"{fault}. Write happy, sad, scary or surprise."
    return Row(
        line.place,
        " ".join(" ".join(map(line.text, columns.names)).split()),
        card,
        text,
        story,
        teacher,
        problem and f"In {line.place}: {problem}",
        tuple(line.cells[column] if column < len(line.cells) else "" for column in kept),
    )
