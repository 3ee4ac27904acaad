"""Judging whether an ending suits its End card, and what its writer should try next."""

from narrator.judging.evaluation import READINGS, Evaluation, Figure, Judged, score
from narrator.judging.feedback import NEXT_STEPS
from narrator.judging.judge import Judge
from narrator.judging.labelled import read_labelled
from narrator.judging.moods import read_mood
from narrator.judging.retelling import check_retelling
from narrator.judging.verdict import NextStep, Verdict, VerdictKind
from narrator.safety import worrying_words

__all__ = [
    "NEXT_STEPS",
    "READINGS",
    "Evaluation",
    "Figure",
    "Judge",
    "Judged",
    "NextStep",
    "Verdict",
    "VerdictKind",
    "check_retelling",
    "read_labelled",
    "read_mood",
    "score",
    "worrying_words",
]
