"""Names for heroes, and what an untrained model is told about a turn, from prompts/directions.toml."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel

from narrator.telling.style import Level, Shape, Voice
from rules import Mood


class Directions(BaseModel):
    girls: tuple[str, ...]
    boys: tuple[str, ...]
    jolly: tuple[str, ...]
    tasks: dict[str, str]
    levels: dict[Level, str]
    voices: dict[Voice, str]
    shapes: dict[Shape, str]
    endings: dict[Mood, str]
    example_script: str


@cache
def directions() -> Directions:
    return Directions(**tomllib.loads((files("prompts") / "directions.toml").read_text("utf-8")))
