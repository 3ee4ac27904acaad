"""The lines of a save: a header, then one entry for each thing that happened."""

from typing import Annotated, Final, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from narrator.judging import VerdictKind
from narrator.table.plan import Plan
from narrator.telling import Source
from narrator.text import one_line
from rules import Action

FORMAT: Final = "story-narrator-save"
VERSION: Final = 2

MAX_PICTURE = 40

Words = Annotated[str, AfterValidator(one_line)]


class SaveLine(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class SaveHeader(SaveLine):
    format: Literal["story-narrator-save"]
    version: Literal[1, 2]
    """Version 2 adds the opening. A game without one is still saved as version 1."""
    model: Words | None
    plan: Plan


class Played(SaveLine):
    action: Action
    text: Words = ""
    source: Source = "rules"
    model: Words | None = None
    """Named only where it is not the header's."""
    overruled: bool = False
    """People gave this verdict against the judge's."""


class Opinion(SaveLine):
    """What the judge thinks of an ending or a retelling. It counts once the people have let it stand."""

    judged: VerdictKind
    reason: Words
    tip: Words = ""


class Covered(SaveLine):
    """A person has heard the story and is ready to retell it, so it is out of sight."""

    covered: Literal[True]


class Titled(SaveLine):
    title: Words
    source: Source


class Undo(SaveLine):
    undo: int = Field(ge=1)
    """How many of the entries still standing are taken back."""


class NextGame(SaveLine):
    next_game: int
    """Its number in the series."""


SaveEntry = Played | Opinion | Covered | Titled | Undo | NextGame
