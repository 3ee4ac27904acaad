"""A card, as every game and every deck describes it."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

Colour = Literal["blue", "yellow", "green", "pink"]
Mood = Literal["happy", "sad", "scary", "surprise"]
PartOfSpeech = Literal["noun", "verb", "adjective", "adverb"]
CardKind = Literal["character", "place", "thing", "action", "end", "once", "wild", "jolly"]

COLOURS: tuple[Colour, ...] = get_args(Colour)
MOODS: tuple[Mood, ...] = get_args(Mood)


class Card(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    name: str
    """As printed: "message in a bottle"."""
    kind: CardKind = "thing"
    colour: Colour | None = None
    part_of_speech: PartOfSpeech | None = None
    """Given by a word list. Otherwise an action is a verb, and a picture is a noun."""
    noun: str = ""
    """The main noun of a longer name: "bottle"."""
    phrase: str = ""
    """How a story first mentions it, where "a" and the name would be wrong: "some footprints"."""
    meaning: str = ""
    """A definition or translation, printed under the name."""
    other_names: tuple[str, ...] = ()
    emoji: str = ""
    image: str = ""
    """A data: URI, so that a save carries its pictures."""
    drawing: str = ""
    """The name of one of the built-in drawings."""
    mood: Mood | None = None
    copies: int = 1

    @property
    def is_picture(self) -> bool:
        """Whether the card shows something that a story must bring in."""
        return self.kind in ("character", "place", "thing", "action")

    def as_told(self, invented: str) -> "Card":
        """The card as a story sees it: the jolly shows whatever was invented for it."""
        return (
            Card(id=self.id, name=invented, emoji=self.emoji) if self.kind == "jolly" and invented else self
        )
