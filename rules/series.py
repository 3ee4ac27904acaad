"""Several games in a row: the score table, and what one game hands to the next."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rules.protocol import Draw, Outcome, Setup, highest, without

Scoring = Literal["points", "games"]


class Series(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    players: int = Field(ge=1)
    length: int = Field(default_factory=lambda fields: fields.get("players", 1), ge=1)
    """One game a player by default, so that everybody leads first once."""
    scoring: Scoring = "points"
    points: tuple[tuple[int, ...], ...] = ()
    """A row for each game played."""
    winners: tuple[tuple[int, ...], ...] = ()

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if len(self.points) != len(self.winners) or any(len(row) != self.players for row in self.points):
            raise ValueError("every game of a series has its winners, and a score for each player")
        return self

    def after(self, outcome: Outcome) -> Self:
        rows = {"points": (*self.points, outcome.scores), "winners": (*self.winners, outcome.winners)}
        return self.model_copy(update=rows)

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(row[seat] for row in self.points) for seat in range(self.players))

    @property
    def games_won(self) -> tuple[int, ...]:
        """A shared win counts for each."""
        return tuple(sum(seat in row for row in self.winners) for seat in range(self.players))

    @property
    def standing(self) -> tuple[int, ...]:
        return self.totals if self.scoring == "points" else self.games_won

    @property
    def leaders(self) -> tuple[int, ...]:
        return highest(self.standing) if any(self.standing) else ()

    @property
    def finished(self) -> bool:
        return len(self.points) >= self.length


@dataclass(frozen=True)
class Stack:
    """A face-down stack that lasts from game to game."""

    cards: tuple[str, ...]
    used: tuple[str, ...]
    """Played in earlier games, and out until the stack runs dry."""

    @classmethod
    def of(cls, setup: Setup) -> Self:
        cards = setup.deck.ids if setup.stack is None else setup.stack
        return cls(cards, without(setup.deck.ids, cards))

    def draw(self, wanted: int) -> Draw:
        """What is left goes first, even if it is too few."""
        pool = self.cards or self.used
        return Draw(pool, min(wanted, len(pool)))

    def after(self, drawn: tuple[str, ...]) -> "Stack":
        if self.cards:
            return Stack(without(self.cards, drawn), self.used)
        return Stack(without(self.used, drawn), ())
