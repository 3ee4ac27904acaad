"""A class that writes in the room: its set-up, and what each draft does to it."""

import csv
import re
from dataclasses import replace
from datetime import UTC, datetime
from random import Random

from pydantic import BaseModel, ConfigDict

from narrator.classroom.sheet import Row, Sheet
from narrator.english import Level
from narrator.errors import UserError
from narrator.models import Model
from narrator.telling import Piece, Shape, Storyteller, Telling, join_story
from narrator.text import count, one_line, printable
from rules import MOODS, Mood, standard_deck

MAX_PUPILS = 120
MAX_DRAFTS = 40
MAX_DRAFT_CHARS = 4000
MAX_WORDS = 40
_LONGEST_NAME = 60
_BULLET = re.compile(r"^\s*(?:\d+[.):]?\s+|\d+[.):]|[-*•·–]\s*)")
_HEADING = re.compile(
    r"(?:(?:first|last|full|given|family|legal|preferred|pupil|student|child)(?:'?s'?)? ?)?"
    r"(?:(?:fore|sur)?names?|(?<=pupil)|(?<=student)|(?<=pupils)|(?<=students)):?",
    re.IGNORECASE,
)
# They lead toward a mood without naming it, which is the pupil's part.
STARTERS: dict[Mood, tuple[str, ...]] = {
    "happy": ("Just then,", "At last,", "The best part was when", "From that day on,"),
    "sad": ("But it was too late to", "Nobody", "The next morning,", "All that was left was"),
    "scary": ("Suddenly,", "Then, from behind the door,", "That night,", "Slowly, something"),
    "surprise": ("But when they looked closer,", "It turned out that", "Nobody had noticed", "All along,"),
}


class Lesson(BaseModel):
    """What a lesson has that a sheet has not. Pupils are known by their row, and its rows never move."""

    model_config = ConfigDict(frozen=True)

    group: str
    """The class's name, which ties a term's lessons together."""
    opening: str
    card: Mood | None = None
    """None when the cards are dealt."""
    starters: bool = True
    hold_feedback: bool = False
    released: dict[int, int] = {}
    """For each pupil, the draft whose feedback the teacher has let through."""
    board: dict[int, str] = {}
    """The endings picked for the whiteboard, as she read them, in the order picked."""
    names_on_board: bool = False

    def holds(self, pupil: int, row: Row) -> bool:
        return self.hold_feedback and not row.teacher and self.released.get(pupil) != row.draft_number


def read_names(text: str) -> list[str]:
    """From a register as it is pasted: a name a line, columns of a spreadsheet, or a list with commas."""
    lines = [line for line in printable(text).splitlines() if one_line(line)]
    first = _items("".join(lines[:1]))
    if len(lines) > 1 and "\t" not in text and first[1:] and any(map(_HEADING.fullmatch, first)):
        lines = ["\t".join(cells) for cells in csv.reader(lines, delimiter=max(",;", key=lines[0].count))]
    # In a longer list, one comma a line is "Ray, Zoë".
    elif len(lines) == 1 or ("\t" not in text and any(len(_items(line)) > 2 for line in lines)):
        lines = _items("\n".join(lines))
    rows = [[one_line(cell) for cell in line.split("\t")] for line in lines]
    if named := [at for at, cell in enumerate(rows[0] if rows else ()) if _HEADING.fullmatch(cell)]:
        rows = [[row[at] for at in named if at < len(row)] for row in rows[1:]]
    names: dict[str, str] = {}
    for row in rows:
        # Anyone with the code sees the names, so a birthday or an email address must not come along.
        cells = (_BULLET.sub("", re.sub(r"\S+@\S+|\b\d+([/.-])\d+\1\d+", "", cell)) for cell in row)
        name = one_line(" ".join(c for c in cells if re.search(r"[^\W\d]", c))).strip(',;" ')
        if len(name) > _LONGEST_NAME:
            raise UserError(f"“{name[:40]}…” is too long for a name. Put each name on a line of its own.")
        if name.casefold() in names:
            raise UserError(f"Two pupils are called {name}. Add an initial, so that each can find their own.")
        if name:
            names[name.casefold()] = name
    if len(names) > MAX_PUPILS:
        raise UserError(f"That is {len(names)} names, and a lesson holds {MAX_PUPILS}.")
    return list(names.values())


def _items(text: str) -> list[str]:
    items = (one_line(_BULLET.sub("", item)) for item in re.split(r"[,;\t\r\n，、]", text))
    return [item for item in items if item]


def typed_words(text: str) -> tuple[str, ...]:
    """The week's words, as a teacher types them into a box."""
    week = _items(text)
    return tuple(dict.fromkeys(week[0].split() if len(week) == 1 and week[0].count(" ") > 1 else week))


def lesson_sheet(lesson: Lesson, title: str, names: str, words: str = "", level: Level = "middle") -> Sheet:
    if not lesson.opening:
        raise UserError("Write the story's opening, or have one told.")
    week = typed_words(words)
    if len(week) > MAX_WORDS:
        raise UserError(f"That is {count(len(week), 'word')} for the week, and a lesson takes {MAX_WORDS}.")
    empty = Sheet(
        title,
        ("Name", "Ending"),
        (),
        {"name": 0, "ending": 1},
        summary=f"Written in a lesson with {lesson.group}.",
        letters=("A", "B"),
        level=level,
        words=week,
    )
    return with_pupils(empty, lesson, names)


def with_pupils(sheet: Sheet, lesson: Lesson, names: str) -> Sheet:
    """Dealt cards go round evenly, for latecomers too."""
    rows = list(sheet.rows)
    for name in read_names(names):
        if any(row.name.casefold() == name.casefold() for row in rows):
            raise UserError(f"There is already a {name} in this lesson. Add an initial.")
        dealt = [row.card for row in rows]
        card = lesson.card or min(Random().sample(MOODS, len(MOODS)), key=dealt.count)
        rows.append(Row(f"pupil {len(rows) + 1}", name, card, "", lesson.opening, cells=(name, "")))
    if len(rows) == len(sheet.rows):
        raise UserError("Type or paste at least one name.")
    if len(rows) > MAX_PUPILS:
        raise UserError(f"A lesson holds {MAX_PUPILS} pupils.")
    return replace(sheet, rows=tuple(rows))


def with_draft(row: Row, text: str, seen: int) -> Row:
    """`seen` is how many drafts the sender knew of. One sent again, as after lost wifi, changes nothing."""
    text = "\n".join(filter(None, map(one_line, text.splitlines())))
    if not text:
        raise UserError("Write your ending first.")
    if text in (row.text, *(draft.text for draft in row.drafts[seen:])):
        return row
    if row.draft_number >= MAX_DRAFTS:
        raise UserError(f"That is {MAX_DRAFTS} drafts already. Show this one to your teacher.")
    return replace(
        row,
        text=text,
        cells=(row.cells[0], text),
        drafts=(*row.drafts, replace(row, drafts=())) if row.text else (),
        sent=datetime.now(UTC),
        # These were about other words.
        teacher=None,
        said=None,
        said_by="",
        full_slip=False,
    )


def tell_opening(model: Model, level: Level = "middle") -> Telling:
    """Somebody, somewhere and something from the deck. One stock line makes its source "fallback"."""
    rng, deck = Random(), standard_deck("board")
    teller = Storyteller(model, level, deal=rng.getrandbits(31))
    pieces, sources = [Piece("Once upon a time")], []
    turns: dict[str, Shape] = {"blue": "open", "yellow": "open", "green": "sentence"}
    for colour, shape in turns.items():
        card = rng.choice([card for card in deck.cards if card.is_picture and card.colour == colour])
        told = teller.tell(pieces, [card], shape=shape, seed=rng.getrandbits(31))
        pieces.append(Piece(told.text, (card,), "gentle"))
        sources.append(told.source)
    source = max(sources, key=lambda each: (each == "fallback", each == "repaired"))
    return Telling(text=join_story([piece.text for piece in pieces]), source=source)
