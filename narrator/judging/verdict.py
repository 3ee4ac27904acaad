"""What the judge says about one ending."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from rules.cards import Mood

VerdictKind = Literal["match", "mismatch", "unsure", "not_judged"]


class Verdict(BaseModel):
    model_config = ConfigDict(frozen=True)

    card: Mood
    verdict: VerdictKind
    mood: Mood | Literal["none"] | None
    """The best reading whatever the card, or None when not judged."""
    confidence: float
    reason: str
    tip: str
    model: str
    model_failed: bool = False
    """Not judged because of the model and not the text, so asking again may work."""
