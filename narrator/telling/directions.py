"""The ideas that a storyteller is prompted with, from the TOML files in prompts/."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel

from narrator.telling.style import Level, Voice
from rules.cards import Mood


class VoiceNotes(BaseModel):
    asks: tuple[str, ...]
    words: tuple[str, ...]
    wishes: tuple[str, ...]


class MoodNotes(BaseModel):
    foreshadow: str
    plans: tuple[str, ...]
    fate: str
    words: tuple[str, ...]
    avoid: frozenset[str]
    last_lines: tuple[str, ...]
    leads: tuple[str, ...]
    fate_lead: str
    example_plan: str
    example: str


class Directions(BaseModel):
    girls: tuple[str, ...]
    boys: tuple[str, ...]
    heroes: tuple[str, ...]
    friends: tuple[str, ...]
    levels: dict[Level, str]
    voices: dict[Voice, VoiceNotes]
    events: dict[str, tuple[str, ...]]
    moods: dict[Mood, MoodNotes]
    jolly: tuple[str, ...]
    plots: dict[str, tuple[str, ...]]

    @property
    def names(self) -> tuple[str, ...]:
        return self.girls + self.boys


@cache
def directions() -> Directions:
    general, plots = (
        tomllib.loads((files("prompts") / f"{n}.toml").read_text("utf-8")) for n in ("directions", "plots")
    )
    return Directions(**general, plots=plots)
