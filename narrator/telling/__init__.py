"""The computer's storytelling, and what front ends need to show a story."""

from narrator.english.card_names import picture_spans
from narrator.telling.reminders import reminder
from narrator.telling.story import join_story, open_sentence
from narrator.telling.storyteller import Storyteller
from narrator.telling.style import Telling

__all__ = ["Storyteller", "Telling", "join_story", "open_sentence", "picture_spans", "reminder"]
