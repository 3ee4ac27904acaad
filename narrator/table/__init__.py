"""The one game loop, its players and its record."""

from narrator.table.commentary import describe, result
from narrator.table.entries import MAX_PICTURE, MAX_TEXT, Opinion
from narrator.table.plan import Plan, Player, new_plan
from narrator.table.position import Task, Waiting
from narrator.table.racing import Slap
from narrator.table.record import SaveInUseError
from narrator.table.saves import (
    SavedGame,
    new_save_path,
    read_transcripts,
    saved_game,
    saved_games,
    saves_folder,
)
from narrator.table.table import StaleError, Table
from narrator.table.transcript import Transcript, Turn
from narrator.table.view import TableView

__all__ = [
    "MAX_PICTURE",
    "MAX_TEXT",
    "Opinion",
    "Plan",
    "Player",
    "SaveInUseError",
    "SavedGame",
    "Slap",
    "StaleError",
    "Table",
    "TableView",
    "Task",
    "Transcript",
    "Turn",
    "Waiting",
    "describe",
    "new_plan",
    "new_save_path",
    "read_transcripts",
    "result",
    "saved_game",
    "saved_games",
    "saves_folder",
]
