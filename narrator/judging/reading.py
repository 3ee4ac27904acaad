"""What a model makes of an ending, before it becomes a verdict."""

from dataclasses import dataclass
from typing import Literal, Protocol

from narrator.judging.guards import Flaw
from narrator.models import Download
from rules.cards import MOODS, Mood

Label = Mood | Literal["none"]
Call = Literal["match", "mismatch", "unsure"]
LABELS: tuple[Label, ...] = (*MOODS, "none")


@dataclass(frozen=True)
class Reading:
    mood: Label
    verdict: Call
    fit: float
    """The chance that the card's mood fits."""
    quote: str
    """The deciding words, exactly as they stand in the ending."""
    flaw: Flaw | None = None


class Reader(Protocol):
    limit: int
    """How many words it reads at once."""

    @property
    def identity(self) -> str: ...

    def downloads(self) -> list[Download]: ...

    def prepare(self) -> None: ...

    def read(self, ending: str, story: str) -> dict[Mood, Reading]:
        """A reading for every card. Raises ModelError."""
