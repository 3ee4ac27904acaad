"""The folder of saved games."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from narrator.errors import UserError
from narrator.settings import home
from narrator.table.plan import Plan
from narrator.table.record import read_history
from narrator.table.transcript import Transcript


@dataclass(frozen=True)
class SavedGame:
    path: Path
    saved: datetime
    plan: Plan
    model: str | None
    turns: int
    finished: bool
    """A series is finished when its last game is."""


def saves_folder() -> Path:
    return home() / "saves"


def new_save_path(game: str) -> Path:
    return saves_folder() / f"{game}-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}.jsonl"


def save_paths() -> list[Path]:
    """The most recently played first."""
    return sorted(saves_folder().glob("*.jsonl"), key=lambda path: path.lstat().st_mtime_ns, reverse=True)


def saved_game(path: Path) -> SavedGame:
    """A summary that gives away no card and no word of the story. Raises UserError."""
    history = read_history(path)
    now, saved = history.now, datetime.fromtimestamp(path.stat().st_mtime)
    return SavedGame(path, saved, now.plan, history.header.model, len(now.turns), now.waiting.kind == "over")


def saved_games() -> Iterator[SavedGame]:
    """The saves that can be opened, most recently played first. Each is read only when asked for."""
    for path in save_paths():
        with suppress(UserError):
            yield saved_game(path)


def read_transcripts(save: str | Path) -> list[Transcript]:
    """The games in a save: one, or several for a series. Needs no model. Raises UserError."""
    return read_history(Path(save)).transcripts()
