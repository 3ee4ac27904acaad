"""A deck: the cards that a game is played with."""

import tomllib
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from rules.cards import COLOURS, Card, CardKind, Colour

Family = Literal["board", "cards"]
"""Which box a deck belongs in: Never Ending Stories, or Storytelling Cards."""

MAX_CARDS = 2000

_SPECIAL: dict[Family, tuple[CardKind, ...]] = {
    "board": ("action", "end", "once", "wild"),
    "cards": ("jolly",),
}


class Deck(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1, 2] = 1
    """From 2, a word list's cards have their part of speech and meaning."""
    name: str
    family: Family
    cards: tuple[Card, ...]

    @model_validator(mode="after")
    def _cards_make_sense(self) -> Self:
        if len({card.id for card in self.cards}) < len(self.cards):
            raise ValueError("two cards have the same id")
        if any(card.copies < 1 for card in self.cards) or sum(c.copies for c in self.cards) > MAX_CARDS:
            raise ValueError(f"a deck has at least one copy of each card, and {MAX_CARDS} cards at most")
        for card in self.cards:
            if card.kind in ("character", "place", "thing"):
                if card.colour is None:
                    raise ValueError(f"{card.name} has no colour")
            elif card.kind not in _SPECIAL[self.family] or card.colour is not None:
                raise ValueError(f"{card.name} does not belong in this kind of deck")
            if (card.kind == "end") != (card.mood is not None):
                raise ValueError(f"End cards have a mood and no others do, unlike {card.name}")
        return self

    def __getitem__(self, card: str) -> Card:
        return self.by_id[card]

    def __contains__(self, card: object) -> bool:
        return card in self.by_id

    @cached_property
    def by_id(self) -> dict[str, Card]:
        return {card.id: card for card in self.cards}

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """One entry for each piece of cardboard, so copies repeat."""
        return tuple(card.id for card in self.cards for _ in range(card.copies))

    @cached_property
    def colour_counts(self) -> dict[Colour, int]:
        return {colour: sum(c.copies for c in self.cards if c.colour == colour) for colour in COLOURS}

    def of_kind(self, kind: CardKind) -> tuple[str, ...]:
        return tuple(card for card in self.ids if self[card].kind == kind)

    def picture(self, card: str, invented: str = "") -> Card:
        return self[card].as_told(invented)


@cache
def standard_deck(family: Family) -> Deck:
    name = {"board": "never-ending.toml", "cards": "storytelling-cards.toml"}[family]
    return Deck.model_validate(tomllib.loads((files("rules") / "data" / name).read_text(encoding="utf-8")))
