"""Judging whether an ending suits its End card."""

from narrator.judging.judge import Judge
from narrator.judging.moods import read_mood
from narrator.judging.verdict import Verdict

__all__ = ["Judge", "Verdict", "read_mood"]
