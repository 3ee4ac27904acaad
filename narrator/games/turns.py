"""A turn as its audience knows it, and the stories that turns add up to."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer

from narrator.english import mention
from narrator.judging import VerdictKind
from narrator.telling import Source, join_story
from rules import TELLING_KINDS, Card, Colour, Ruling

_LEADING_ON = {
    "a",
    "an",
    "the",
    "and",
    "or",
    "then",
    "to",
    "with",
    "who",
    "suddenly",
    "because",
    "but",
    "so",
    "until",
    "when",
    "where",
}


class Turn(BaseModel):
    model_config = ConfigDict(frozen=True)

    seat: int
    kind: str
    cards: tuple[str, ...] = ()
    """The cards laid. One that is swapped away stays secret."""
    spaces: tuple[str, ...] = ()
    text: str = ""
    source: Source = "rules"
    link: str | None = None
    """The neighbouring card, for one laid away from the chain, and the space that it is on."""
    link_space: str | None = None
    story: int | None = None
    """Which story, from 0, in a game that has several."""
    picture: str | None = None
    """What the jolly was said to show."""
    colour: Colour | None = None
    named: bool | None = None
    collected: int | None = None
    verdict: Ruling | None = None
    """What counted, for an ending or a retelling. `judged` is what the judge said."""
    judged: VerdictKind | None = None
    reason: str | None = None
    overruled: bool | None = None
    disguise: str | None = Field(default=None, exclude=True)
    """The kind that the table takes it for, or "" if the table does not know of it."""
    laid: tuple[Card, ...] = Field(default=(), exclude=True)
    """`cards` themselves."""
    pictures: tuple[Card, ...] = Field(default=(), exclude=True)
    """What the words bring in: the laid pictures, then the link. The jolly has its invented name."""

    @property
    def in_story(self) -> bool:
        """Whether the words are a piece of the story, unlike a refused ending, a retelling or a call."""
        if self.kind == "end":
            return self.verdict == "match"
        return self.kind in ("open", *TELLING_KINDS)

    @property
    def is_opening(self) -> bool:
        """Whether these are words chosen before the game, which are not the seat's own."""
        return self.kind == "open" and self.source == "human"

    @property
    def full_stop(self) -> str:
        """The one that a person left off, in the games where a piece is not meant to stay open."""
        whole = self.kind == "tell" or (self.story is not None and not self.is_opening)
        last = self.text.rpartition(" ")[2]
        return "." if whole and last[-1:].isalnum() and last.lower() not in _LEADING_ON else ""

    @property
    def piece(self) -> str:
        """The words as they stand in the story."""
        return self.text + self.full_stop

    @model_serializer(mode="wrap")
    def _only_what_applies(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in dump(self).items() if value is not None}


def stories_in(turns: Iterable[Turn]) -> list[list[Turn]]:
    stories: dict[int | None, list[Turn]] = {}
    for turn in turns:
        if turn.in_story:
            stories.setdefault(turn.story, []).append(turn)
    return list(stories.values())


def story_text(turns: Iterable[Turn]) -> str:
    return "\n\n".join(join_story([turn.piece for turn in story]) for story in stories_in(turns))


def the(card: Card) -> str:
    return card.name if card.kind == "action" and not card.part_of_speech else mention(card)
