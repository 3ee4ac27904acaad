"""What the judge says about one ending."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from narrator.errors import BadReplyError, ModelError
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
    error_type: SkipJsonSchema[type[ModelError] | None] = Field(default=None, exclude=True, repr=False)
    """What the model raised, whose message is `reason`. It is no part of the JSON."""

    @property
    def outage(self) -> bool:
        """The model is down, so other endings would fail too. False if it only stumbled on this one."""
        return self.error_type is not None and not issubclass(self.error_type, BadReplyError)
