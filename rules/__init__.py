"""The five games. Pure: no model, clock, randomness or terminal."""

from rules.actions import CHANCE, JUDGE, Action, IllegalMove, Seat
from rules.board import Board, standard_board
from rules.cards import COLOURS, MOODS, Card, Colour, Mood
from rules.continue_story import ContinueState, ContinueView
from rules.deck import Deck, standard_deck
from rules.games import GAMES, Game, find_game, new_setup, start
from rules.never_ending import NeverEndingState, NeverEndingView
from rules.pizza import PizzaState, PizzaView
from rules.protocol import Draw, Outcome, State, View
from rules.remember import RememberState, RememberView
from rules.series import Series, next_setup
from rules.setup import GameName, Setup, SetupError
from rules.solo import SoloState

__all__ = [
    "CHANCE",
    "COLOURS",
    "GAMES",
    "JUDGE",
    "MOODS",
    "Action",
    "Board",
    "Card",
    "Colour",
    "ContinueState",
    "ContinueView",
    "Deck",
    "Draw",
    "Game",
    "GameName",
    "IllegalMove",
    "Mood",
    "NeverEndingState",
    "NeverEndingView",
    "Outcome",
    "PizzaState",
    "PizzaView",
    "RememberState",
    "RememberView",
    "Seat",
    "Series",
    "Setup",
    "SetupError",
    "SoloState",
    "State",
    "View",
    "find_game",
    "new_setup",
    "next_setup",
    "standard_board",
    "standard_deck",
    "start",
]
