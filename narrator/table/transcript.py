"""A game as its audience knows it: what was laid and told, and nothing that stayed in a hand."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from narrator.english import Level
from narrator.games import Chapter, Turn, gameplay_of, stories_in
from narrator.table.plan import Player
from rules import GameName, Mood, Ruling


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
    text: str
    """The whole story, with a blank line between the stories of one deal. With no story, what was called."""
    turns: tuple[Turn, ...]
    ending: Ending | None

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
