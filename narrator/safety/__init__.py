"""Child safety: what a storyteller should neither say nor build on, and what is worth a private look."""

from narrator.safety.lexicon import BANNED_WORDS
from narrator.safety.safety_check import SafetyCheck
from narrator.safety.signs import worrying_words
from narrator.safety.wording import unsafe

__all__ = ["BANNED_WORDS", "SafetyCheck", "unsafe", "worrying_words"]
