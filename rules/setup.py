"""Everything that is settled before the first card is drawn."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from rules.board import Board
from rules.deck import Deck

GameName = Literal["never-ending", "solo", "continue", "remember", "pizza"]


class Setup(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    game: GameName
    players: int
    options: tuple[str, ...] = ()
    first: int = 0
    """The youngest in the board game, the first to lead or tell, or the first dealer in Pizza!"""
    deck: Deck
    board: Board | None = None
    stack: tuple[str, ...] | None = None
    """The cards that earlier games left unused, or None for a whole deck."""


class SetupError(ValueError):
    """A game cannot start like this. The message says what to change."""
