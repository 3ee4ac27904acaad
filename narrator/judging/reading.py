"""What a model makes of an ending, before it becomes a verdict."""

from dataclasses import dataclass
from typing import Literal, Protocol

from narrator.models import Download
from rules.cards import MOODS, Mood

Label = Mood | Literal["none"]
LABELS: tuple[Label, ...] = (*MOODS, "none")


@dataclass(frozen=True)
class Reading:
    mood: Label
    verdict: Literal["match", "mismatch", "unsure"]
    fit: float
    """The chance that the card's mood fits."""
    quote: str
    """The deciding words, exactly as they stand in the ending."""
    unfinished: bool = False


class Reader(Protocol):
    identity: str
    limit: int
    """How many words it reads at once."""

    def downloads(self) -> list[Download]: ...

    def prepare(self) -> None: ...

    def read(self, ending: str, card: Mood, story: str) -> Reading:
        """Raises ModelError."""
