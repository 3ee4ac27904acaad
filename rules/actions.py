"""What a seat can do, in every game."""

from dataclasses import dataclass, field
from typing import Final, Literal

from pydantic import ConfigDict, with_config

from rules.cards import Colour

CHANCE: Final = "chance"
JUDGE: Final = "judge"

Seat = int | Literal["chance", "judge"]
"""Players count from 0, in playing order."""
Ruling = Literal["match", "mismatch", "unsure"]
TELLING_KINDS = ("lead", "lay", "tell")
"""The moves that add a piece to the story. The table also knows open, end, retell, slap and hold."""


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Action:
    seat: Seat
    kind: str
    cards: tuple[str, ...] = ()
    spaces: tuple[str, ...] = ()
    link: str | None = None
    """The space of the neighbouring card, for one laid away from the chain."""
    colour: Colour | None = None
    """The colour chosen for the jolly."""
    named: bool | None = None
    """Whether a slapped card was named."""
    verdict: Ruling | None = None
    picture: str = field(default="", compare=False)
    """What the jolly shows. Any picture is legal, so it takes no part in comparing moves."""


class IllegalMove(ValueError):
    """A refused action. The message is the rule broken, in plain words."""
