"""The one game loop, its players and its record. It names no game."""

from narrator.table.batch import MAX_JOBS, Batch, tell_stories
from narrator.table.computers import Computers
from narrator.table.entries import MAX_PICTURE, Opinion
from narrator.table.history import History
from narrator.table.plan import MAX_NAME, MAX_TEXT, Plan, Player, fresh_seed, new_plan, own_deck
from narrator.table.position import Waiting
from narrator.table.racing import RACE_SECONDS, Slap, slap_keys
from narrator.table.saves import (
    SavedGame,
    SaveInUseError,
    new_save_path,
    read_history,
    save_paths,
    saved_game,
    saved_games,
    saves_folder,
    write_output,
)
from narrator.table.screens import Screen
from narrator.table.story_files import holds_stories, read_transcripts
from narrator.table.table import StaleError, Table
from narrator.table.transcript import Transcript
from narrator.table.view import Offer, SeatPrompt, TableView, reading_seconds

__all__ = [
    "MAX_JOBS",
    "MAX_NAME",
    "MAX_PICTURE",
    "MAX_TEXT",
    "RACE_SECONDS",
    "Batch",
    "Computers",
    "History",
    "Offer",
    "Opinion",
    "Plan",
    "Player",
    "SaveInUseError",
    "SavedGame",
    "Screen",
    "SeatPrompt",
    "Slap",
    "StaleError",
    "Table",
    "TableView",
    "Transcript",
    "Waiting",
    "fresh_seed",
    "holds_stories",
    "new_plan",
    "new_save_path",
    "own_deck",
    "read_history",
    "read_transcripts",
    "reading_seconds",
    "save_paths",
    "saved_game",
    "saved_games",
    "saves_folder",
    "slap_keys",
    "tell_stories",
    "write_output",
]
