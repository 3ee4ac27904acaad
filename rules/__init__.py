"""The games' rules. Pure: no model, clock, randomness or terminal.

A game's own state and view are in its module under `rules.games`, for that game's own files to import.
"""

from rules.actions import CHANCE, JUDGE, TELLING_KINDS, Action, IllegalMove, Ruling, Seat
from rules.board import Board, standard_board
from rules.cards import COLOURS, MOODS, Card, CardKind, Colour, Mood, PartOfSpeech
from rules.chain import Laid
from rules.deck import MAX_CARDS, Deck, Family, standard_deck
from rules.games import DEFAULT_GAME, GAMES, GameName, find_game, new_setup, next_setup, start
from rules.protocol import (
    TELLINGS,
    Draw,
    Event,
    Game,
    Hands,
    Outcome,
    Setup,
    SetupError,
    State,
    Task,
    View,
    without,
)
from rules.series import Scoring, Series, Stack

__all__ = [
    "CHANCE",
    "COLOURS",
    "DEFAULT_GAME",
    "GAMES",
    "JUDGE",
    "MAX_CARDS",
    "MOODS",
    "TELLINGS",
    "TELLING_KINDS",
    "Action",
    "Board",
    "Card",
    "CardKind",
    "Colour",
    "Deck",
    "Draw",
    "Event",
    "Family",
    "Game",
    "GameName",
    "Hands",
    "IllegalMove",
    "Laid",
    "Mood",
    "Outcome",
    "PartOfSpeech",
    "Ruling",
    "Scoring",
    "Seat",
    "Series",
    "Setup",
    "SetupError",
    "Stack",
    "State",
    "Task",
    "View",
    "find_game",
    "new_setup",
    "next_setup",
    "standard_board",
    "standard_deck",
    "start",
    "without",
]
