"""How well a computer player plays."""

from typing import Literal, get_args

Difficulty = Literal["easy", "normal", "hard"]
Skill = Difficulty | Literal["random"]
"""Random play is the yardstick for benchmarks, and is not offered as an opponent."""

DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
