"""The choices that shape a computer storyteller's words."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from narrator.english import Level as Level

Voice = Literal["gentle", "silly", "spooky"]
Shape = Literal["open", "sentence", "close"]
"""How a turn stops: in mid-sentence, at a full stop, or by closing the story."""
Source = Literal["model", "repaired", "fallback", "mock", "human", "rules"]

LEVELS: tuple[Level, ...] = get_args(Level)
VOICES: tuple[Voice, ...] = get_args(Voice)


class Telling(BaseModel):
    """Words that passed the checks, and where they came from."""

    model_config = ConfigDict(frozen=True)

    text: str
    source: Source
