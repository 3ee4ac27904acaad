"""The terminal's table. What is peculiar to a game is in `narrator.cli.games`."""

from narrator.cli.terminal import drawing, keys, screen
from narrator.cli.terminal.announcing import show_again
from narrator.cli.terminal.game_drawing import GameDrawing
from narrator.cli.terminal.loop import TerminalTable
from narrator.cli.terminal.person import PersonsTurn
from narrator.cli.terminal.screen import Leave, Questions, say

__all__ = [
    "GameDrawing",
    "Leave",
    "PersonsTurn",
    "Questions",
    "TerminalTable",
    "drawing",
    "keys",
    "say",
    "screen",
    "show_again",
]
