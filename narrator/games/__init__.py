"""A folder a game: how computers play it, its hints, questions, commentary and chapters."""

from narrator.games.gameplay import (
    Chapter,
    Difficulty,
    Gameplay,
    Hint,
    Reaction,
    Skill,
    gameplay_of,
    who_won,
)
from narrator.games.stacking import StackedDeal
from narrator.games.turns import Turn, stories_in, story_text, the

__all__ = [
    "Chapter",
    "Difficulty",
    "Gameplay",
    "Hint",
    "Reaction",
    "Skill",
    "StackedDeal",
    "Turn",
    "gameplay_of",
    "stories_in",
    "story_text",
    "the",
    "who_won",
]
