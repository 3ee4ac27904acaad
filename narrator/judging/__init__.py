"""Judging whether an ending suits its End card, and what its writer should try next."""

from narrator.judging.feedback import NEXT_STEPS
from narrator.judging.judge import Judge
from narrator.judging.moods import read_mood
from narrator.judging.verdict import NextStep, Verdict, VerdictKind
from narrator.safety import worrying_words

__all__ = ["NEXT_STEPS", "Judge", "NextStep", "Verdict", "VerdictKind", "read_mood", "worrying_words"]
