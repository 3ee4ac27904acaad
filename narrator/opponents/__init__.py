"""The computer's side of the table: drawing cards, choosing moves, racing and forgetting. No words."""

from narrator.opponents.chance import roll
from narrator.opponents.difficulty import DIFFICULTIES, Difficulty, Skill
from narrator.opponents.hints import Hint, hint
from narrator.opponents.memory import recall
from narrator.opponents.planning import plan_game
from narrator.opponents.race import Reaction, react, settle
from narrator.opponents.strategy import choose

__all__ = [
    "DIFFICULTIES",
    "Difficulty",
    "Hint",
    "Reaction",
    "Skill",
    "choose",
    "hint",
    "plan_game",
    "react",
    "recall",
    "roll",
    "settle",
]
