"""English as the games need it: the forms of a word, a card's names, and reading levels."""

from narrator.english.card_names import is_named, missing_from, phrase, picture_spans, printed_forms
from narrator.english.level import LIMITS, Level, Limits, begins_familiar, is_familiar, zipf

__all__ = [
    "LIMITS",
    "Level",
    "Limits",
    "begins_familiar",
    "is_familiar",
    "is_named",
    "missing_from",
    "phrase",
    "picture_spans",
    "printed_forms",
    "zipf",
]
