"""A class: one row for each pupil, however it was handed in, and what a teacher can say about it."""

import datetime
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, TypeAdapter

from narrator.english import Level
from narrator.errors import UserError
from narrator.files import Cell
from narrator.judging import VerdictKind, read_mood
from narrator.text import one_line
from rules import Mood

MAX_TEXT_CHARS = 20_000
HEARD_NOTES = {
    "model": "Heard from a recording by a computer, so the words may be wrong.",
    "mock": "The mock cannot hear, so it made these words up.",
}
LABELS: dict[VerdictKind, str] = {
    "match": "Fits",
    "mismatch": "Not yet",
    "unsure": "Unsure",
    "not_judged": "Not judged",
}
_SPELLINGS: dict[VerdictKind, str] = {
    "match": "match,matches,matched,fits,fit,yes,y,ok,okay,correct,right,pass,passed,"
    "good,accept,accepted,true,1,✓,✔,✅,☑",
    "mismatch": "mismatch,mis match,no match,not a match,does not match,doesn't match,not yet,"
    "does not fit,doesn't fit,no,n,wrong,incorrect,fail,failed,reject,rejected,try again,false,0,x,✗,✘,❌,×",
    "unsure": "unsure,not sure,maybe,?",
    "not_judged": "not judged,absent",
}
_VERDICTS = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split(",")}
_TIMES = {k.__name__: k for k in (datetime.datetime, datetime.date, datetime.time, datetime.timedelta)}


def _cell_to_json(cell: Cell) -> object:
    kind = type(cell).__name__
    return [kind, TypeAdapter(_TIMES[kind]).dump_python(cell, mode="json")] if kind in _TIMES else cell


def _cell_from_json(cell: object) -> object:
    return TypeAdapter(_TIMES[cell[0]]).validate_python(cell[1]) if isinstance(cell, list) else cell


# Stored with its kind, so that a date goes back to Excel as a date.
_StoredCell = Annotated[Cell, PlainSerializer(_cell_to_json), PlainValidator(_cell_from_json)]


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """Where the teacher will find it: "row 5", or a file's name."""
    name: str
    card: Mood | None
    text: str
    story: str = ""
    teacher: VerdictKind | None = None
    fault: str = ""
    """Why `text` is not an ending to judge."""
    written_card: str = ""
    cells: tuple[_StoredCell, ...] = ()
    """One for each of the sheet's headers."""
    full_slip: bool = False
    """The teacher has read what was flagged, and wants the usual slip."""
    drafts: tuple["Row", ...] = ()
    """Earlier endings, oldest first, each with the teacher's verdict on it."""
    as_read: tuple[str, Mood | None, VerdictKind | None] | None = None
    """The sheet's own name, card and verdict, once the teacher has changed anything."""
    comment: str = ""
    """The teacher's own words to the pupil."""
    sent: datetime.datetime | None = None
    """When it was handed in, in a lesson."""
    said: VerdictKind | None = None
    """The judge's verdict in that lesson, kept so that a term's drafts need no judging again."""
    said_by: str = ""

    @property
    def draft_number(self) -> int:
        return len(self.drafts) + bool(self.text)

    @property
    def problem(self) -> str:
        """Why it cannot go to the judge, in words for the teacher."""
        fault = self.fault
        if not fault and self.text and self.card is None:
            fault = "There is no End card. Choose happy, sad, scary or surprise."
            if self.written_card:
                fault = fault.replace("There is no", f"“{self.written_card[:40]}” is not an")
        return fault and f"In {self.place}: {fault}"

    @property
    def heard(self) -> str:
        """The warning on words from a recording. It is a cell, so it stays with them in saved marks."""
        return next((note for note in HEARD_NOTES.values() if note in self.cells), "")

    def edited(self, **changes: Any) -> "Row":
        return replace(self, as_read=self.as_read or (self.name, self.card, self.teacher), **changes)


@dataclass(frozen=True)
class Sheet:
    name: str
    headers: tuple[str, ...]
    """The teacher's own columns, without those that an earlier marking added."""
    rows: tuple[Row, ...]
    columns: dict[str, int] = field(default_factory=dict)
    """Where among them the name, surname, card, ending, story and verdict are."""
    separator: str = ""
    summary: str = ""
    """What was taken from where, in one line."""
    notes: tuple[str, ...] = ()
    """What was left out or guessed."""
    letters: tuple[str, ...] = ()
    """Each header's column in the teacher's own file."""
    worksheets: tuple[str, ...] = ()
    """The one that was read, then any others that could be."""
    level: Level = "middle"
    """The reading level of the feedback."""
    words: tuple[str, ...] = ()
    """The week's words, which the feedback looks for."""

    @property
    def title(self) -> str:
        return re.sub(r"\.[A-Za-z]{3,6}$", "", self.name)

    def edited(self, changes: Mapping[int, Mapping[str, Any]]) -> "Sheet":
        """With the teacher's changes to the rows at these positions."""
        if not all(0 <= index < len(self.rows) for index in changes):
            raise UserError("There is no such pupil in this class.")
        rows = (row.edited(**changes[i]) if i in changes else row for i, row in enumerate(self.rows))
        return replace(self, rows=tuple(rows))


class SheetOptions(BaseModel):
    """A column is named by its header, letter or number, or is "none". Left empty, it is looked for."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    card: Mood | None = None
    """For every row that has no card of its own."""
    different_cards: bool = False
    """The teacher will give each pupil's card, so a sheet with none is no reason to ask."""
    story: str = ""
    """The story so far, for every row that has none of its own."""
    name_column: str = ""
    card_column: str = ""
    ending_column: str = ""
    story_column: str = ""
    verdict_column: str = ""
    worksheet: str = ""


class ChoiceNeeded(UserError):
    """The sheet can be read once `option`, a field of SheetOptions, is set to one of `choices`."""

    def __init__(
        self, question: str, option: str, choices: Iterable[str], samples: Iterable[str] = ()
    ) -> None:
        self.question, self.option, self.choices, self.samples = (
            question,
            option,
            tuple(choices),
            tuple(samples),
        )
        shown = ", ".join(map(in_quotes, self.choices[:12])) + " and more" * (len(self.choices) > 12)
        otherwise = (
            " If they had different cards, add a column headed Card, or put the card in each file's name."
        )
        super().__init__(
            f"{question} Choose with --{option.replace('_', '-')}: {shown}.{otherwise * (option == 'card')}"
        )


def read_verdict(text: str, card: Mood | None) -> VerdictKind | None:
    """A yes or no in any usual spelling, or the mood that the teacher read. Never matched by substring."""
    plain = text.lower().translate(str.maketrans("_-’", "  '", "\ufe0f.!")).strip()
    if plain in _VERDICTS:
        return _VERDICTS[plain]
    mood = read_mood(plain) if len(plain.removesuffix(" ending").split()) == 1 else None
    if mood is None or card is None:
        return None
    return "match" if mood == card else "mismatch"


def in_quotes(text: str) -> str:
    text = one_line(text[:200])
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def left_out(noun: str, why: str, names: list[str]) -> list[str]:
    """A note that counts and names what was not read, if there is any."""
    shown = ", ".join(names[:30]) + " and more" * (len(names) > 30)
    return [f"Left out {counted(len(names), noun)} {why}: {shown}."] if names else []
