"""Several games in a row: the score table, and what one game hands to the next."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from rules.protocol import Outcome, State, highest
from rules.setup import Setup

Scoring = Literal["points", "games"]


class Series(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    players: int = Field(ge=1)
    length: int = Field(default_factory=lambda fields: fields.get("players", 1), ge=1)
    """One game a player by default, so that everybody leads first once (GC-12)."""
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
        """A shared win counts for each (GC-10)."""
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


def next_setup(finished: State) -> Setup:
    """The card games move the first seat on (GC-2, GR-1, GP-1); on the board the youngest always begins."""
    setup = finished.setup
    first = setup.first if setup.board else (setup.first + 1) % setup.players
    return setup.model_copy(update={"first": first, "stack": finished.carried_stack})
