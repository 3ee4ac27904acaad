"""What a seat can do, in every game."""

from dataclasses import dataclass, field
from functools import cache
from typing import Final, Literal

from pydantic import ConfigDict, TypeAdapter, with_config

from rules.cards import Colour

CHANCE: Final = "chance"
JUDGE: Final = "judge"

Seat = int | Literal["chance", "judge"]
"""Players count from 0, in playing order."""
Ruling = Literal["match", "mismatch", "unsure"]
Kind = Literal[
    "draw", "verdict", "lay", "pass",
    "trade", "open", "wild", "swap", "discard", "end", "give-up",
    "lead",
    "retell", "tell",
    "call", "slap", "hold",
]  # fmt: skip


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Action:
    seat: Seat
    kind: Kind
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

    def to_json(self) -> dict[str, object]:
        return dict(_adapter().dump_python(self, mode="json", exclude_defaults=True))

    @staticmethod
    def from_json(data: object) -> "Action":
        return _adapter().validate_python(data)


@cache
def _adapter() -> TypeAdapter[Action]:
    return TypeAdapter(Action)


class IllegalMove(ValueError):
    """A refused action. The message is the rule in plain words, and `rule` its number."""

    def __init__(self, message: str, rule: str = "") -> None:
        super().__init__(message)
        self.rule = rule
