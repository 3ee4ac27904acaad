"""A game as its audience knows it: what was laid and told, and nothing that stayed in a hand."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from narrator.english import Level
from narrator.games import Chapter, Turn, gameplay_of, stories_in
from narrator.table.plan import Player
from narrator.telling import Source
from rules import Card, GameName, Mood, Ruling


class Ending(BaseModel):
    model_config = ConfigDict(frozen=True)

    card: Mood
    verdict: Ruling


class Transcript(BaseModel):
    """One game. `model_dump_json()` is a line of `narrator story --format json`."""

    model_config = ConfigDict(frozen=True)

    version: Literal[1] = 1
    game: GameName
    seed: int
    players: int
    model: str | None
    """None where no model took part."""
    level: Level
    options: tuple[str, ...]
    tellers: tuple[Player, ...]
    finished: bool
    winners: tuple[int, ...]
    scores: tuple[int, ...]
    title: str | None
    title_source: Source | None = None
    text: str
    """The whole story, with a blank line between the stories of one deal. With no story, what was called."""
    turns: tuple[Turn, ...]
    ending: Ending | None
    told_again: bool = False
    """A batch played this deal a second time, because the first telling held a stock line."""
    own_cards: tuple[Card, ...] = ()
    """The cards laid that the standard deck lacks, so that a book can be made from this alone."""

    @model_validator(mode="after")
    def _every_seat_has_a_teller(self) -> Self:
        seats, used = range(len(self.tellers)), (*self.winners, *(turn.seat for turn in self.turns))
        if len(self.scores) != len(seats) or any(seat not in seats for seat in used):
            raise ValueError("the seats do not match the tellers")
        return self

    @property
    def stock_lines(self) -> int:
        return sum(turn.source == "fallback" for turn in self.turns)

    @property
    def stories(self) -> list[list[Turn]]:
        """The turns that make up each story."""
        return stories_in(self.turns)

    @property
    def names(self) -> list[str]:
        return [teller.name for teller in self.tellers]

    @property
    def chapters(self) -> list[Chapter]:
        return gameplay_of(self.game).chapters(self.turns, self.names, finished=self.finished)
