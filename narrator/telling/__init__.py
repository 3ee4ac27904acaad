"""The computer's storytelling, and what front ends need to show a story."""

from narrator.english import picture_spans
from narrator.telling import script
from narrator.telling.cast import CAST, Teller
from narrator.telling.handover import JOINING
from narrator.telling.plot import Piece
from narrator.telling.reminders import reminder
from narrator.telling.story import join_story, open_sentence
from narrator.telling.storyteller import Storyteller
from narrator.telling.style import Shape, Source, Telling, Voice

__all__ = [
    "CAST",
    "JOINING",
    "Piece",
    "Shape",
    "Source",
    "Storyteller",
    "Teller",
    "Telling",
    "Voice",
    "join_story",
    "open_sentence",
    "picture_spans",
    "reminder",
    "script",
]
