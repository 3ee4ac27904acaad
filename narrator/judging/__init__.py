"""Judging whether an ending suits its End card."""

from narrator.judging.concern import worrying_words
from narrator.judging.judge import Judge
from narrator.judging.moods import read_mood
from narrator.judging.verdict import Verdict, VerdictKind

__all__ = ["Judge", "Verdict", "VerdictKind", "read_mood", "worrying_words"]
