"""What the judge says about one ending."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from narrator.errors import BadReplyError, ModelError
from rules import MOODS, Mood

VerdictKind = Literal["match", "mismatch", "unsure", "not_judged"]
Call = Literal["match", "mismatch", "unsure"]
Label = Mood | Literal["none"]
LABELS: tuple[Label, ...] = (*MOODS, "none")
Flaw = Literal["announces", "describes", "unfinished", "message", "nonsense"]
"""Why a text that has a mood is still not a match."""
Feeling = Literal["shown", "named", "stock", "none"]
NextStep = Literal[
    "write", "finish", "link", "mood", "own_words", "settle", "show", "words", "stops",
    "reaction", "speech", "senses", "another",
]  # fmt: skip


@dataclass(frozen=True)
class CardFit:
    """How a model finds that an ending fits one card, before the guards make it a verdict."""

    mood: Label
    verdict: Call
    fit: float
    """The chance that the card's mood fits."""
    quote: str
    """The deciding words, exactly as they stand in the ending."""


@dataclass(frozen=True)
class Reading:
    """All that a model finds in one ending. None is for what it cannot tell."""

    cards: dict[Mood, CardFit]
    flaw: Flaw | None = None
    belongs: bool | None = None
    settles: bool | None = None


class Verdict(BaseModel):
    model_config = ConfigDict(frozen=True)

    card: Mood
    verdict: VerdictKind
    mood: Label | None
    """The best reading whatever the card, or None when not judged."""
    confidence: float
    reason: str
    tip: str
    """The one next step."""
    model: str
    praise: str = ""
    progress: str = ""
    """What got better since the earlier draft."""
    next_step: NextStep | None = None
    """What `tip` asks for."""
    belongs: bool | None = None
    """Whether it is about this story. None with no story, or where the judge cannot tell."""
    settles: bool | None = None
    """Whether it tells how the story's problem turns out, well or badly."""
    feeling: Feeling | None = None
    words_used: tuple[str, ...] = ()
    """Of the week's words."""
    quote: str = ""
    flaw: Flaw | None = None
    model_failed: bool = False
    """Not judged because of the model and not the text, so asking again may work."""
    error_type: SkipJsonSchema[type[ModelError] | None] = Field(default=None, exclude=True, repr=False)
    """What the model raised, whose message is `reason`. It is no part of the JSON."""

    @property
    def outage(self) -> bool:
        """The model is down, so other endings would fail too. False if it only stumbled on this one."""
        return self.error_type is not None and not issubclass(self.error_type, BadReplyError)
