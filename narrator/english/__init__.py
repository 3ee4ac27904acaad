"""English as the games need it: a word's forms, a card's names, a child's spelling, and reading levels."""

from narrator.english.card_names import (
    any_of,
    is_meant,
    is_named,
    mention,
    missing_from,
    part_of_speech,
    phrase,
    picture_spans,
    printed_forms,
    stock_clause,
)
from narrator.english.inflection import base_forms, forms, inflections, verb_form
from narrator.english.level import LIMITS, Level, Limits, begins_familiar, is_familiar, syllables, zipf
from narrator.english.spelling import (
    SMALL_WORDS,
    commonness,
    corrected,
    corrected_text,
    could_spell,
    is_mashed,
    is_shaky,
    is_word,
)

__all__ = [
    "LIMITS",
    "SMALL_WORDS",
    "Level",
    "Limits",
    "any_of",
    "base_forms",
    "begins_familiar",
    "commonness",
    "corrected",
    "corrected_text",
    "could_spell",
    "forms",
    "inflections",
    "is_familiar",
    "is_mashed",
    "is_meant",
    "is_named",
    "is_shaky",
    "is_word",
    "mention",
    "missing_from",
    "part_of_speech",
    "phrase",
    "picture_spans",
    "printed_forms",
    "stock_clause",
    "syllables",
    "verb_form",
    "zipf",
]
