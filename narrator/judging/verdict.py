"""What the judge says about one ending."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from narrator.errors import BadReplyError, ModelError
from rules.cards import MOODS, Mood

VerdictKind = Literal["match", "mismatch", "unsure", "not_judged"]
Call = Literal["match", "mismatch", "unsure"]
Label = Mood | Literal["none"]
LABELS: tuple[Label, ...] = (*MOODS, "none")
Flaw = Literal["announces", "unfinished", "message", "nonsense"]
"""Why a text that has a mood is still not a match."""


@dataclass(frozen=True)
class CardFit:
    """How a model finds that an ending fits one card, before the guards make it a verdict."""

    mood: Label
    verdict: Call
    fit: float
    """The chance that the card's mood fits."""
    quote: str
    """The deciding words, exactly as they stand in the ending."""
    flaw: Flaw | None = None


class Verdict(BaseModel):
    model_config = ConfigDict(frozen=True)

    card: Mood
    verdict: VerdictKind
    mood: Label | None
    """The best reading whatever the card, or None when not judged."""
    confidence: float
    reason: str
    tip: str
    model: str
    model_failed: bool = False
    """Not judged because of the model and not the text, so asking again may work."""
    error_type: SkipJsonSchema[type[ModelError] | None] = Field(default=None, exclude=True, repr=False)
    """What the model raised, whose message is `reason`. It is no part of the JSON."""

    @property
    def outage(self) -> bool:
        """The model is down, so other endings would fail too. False if it only stumbled on this one."""
        return self.error_type is not None and not issubclass(self.error_type, BadReplyError)
