"""A face-down stack that lasts from game to game."""

from dataclasses import dataclass
from typing import Self

from rules.protocol import Draw, without
from rules.setup import Setup


@dataclass(frozen=True)
class Stack:
    cards: tuple[str, ...]
    used: tuple[str, ...]
    """Played in earlier games, and out until the stack runs dry (CTS-17, RTS-10)."""

    @classmethod
    def of(cls, setup: Setup) -> Self:
        cards = setup.deck.ids if setup.stack is None else setup.stack
        return cls(cards, without(setup.deck.ids, cards))

    def draw(self, wanted: int) -> Draw:
        """What is left goes first, even if it is too few (GC-11)."""
        pool = self.cards or self.used
        return Draw(pool, min(wanted, len(pool)))

    def after(self, drawn: tuple[str, ...]) -> "Stack":
        if self.cards:
            return Stack(without(self.cards, drawn), self.used)
        return Stack(without(self.used, drawn), ())
