"""The games that are open, each known by the name of its save."""

import threading
from pathlib import Path

from narrator.models import Model
from narrator.table import Plan, Table, new_save_path, saves_folder
from narrator.web.failures import MissingError
from narrator.web.live import UNWATCHED_SECONDS, LiveGame

_LONGEST_NAME = 200


def _save(key: str) -> Path:
    name = f"{key}.jsonl"
    if len(name.encode()) > _LONGEST_NAME or Path(name).name != name or not (saves_folder() / name).is_file():
        raise MissingError("There is no saved game at this address.")
    return saves_folder() / name


class Games:
    def __init__(self, model: Model, pace: float) -> None:
        self._model, self._pace = model, pace
        self._open: dict[str, LiveGame] = {}
        self._clicks: dict[str, str] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_tidy, daemon=True).start()

    def begin(self, plan: Plan, click: str = "") -> str:
        """Requests that name the same `click` get the same game."""
        with self._lock:
            if click in self._clicks:
                return self._clicks[click]
            save = new_save_path(plan.setup.game)
            self._open[save.stem] = LiveGame(Table.begin(plan, self._model, save), self._pace)
            if click:
                self._clicks[click] = save.stem
            return save.stem

    def get(self, key: str) -> LiveGame:
        with self._lock:
            if key not in self._open:
                self._open[key] = LiveGame(Table.resume(_save(key), self._model), self._pace)
            game = self._open[key]
            game.watch()
            return game

    def delete(self, key: str) -> None:
        game = self.get(key)  # refused while a terminal is playing it
        with self._lock:
            _save(key).unlink()
            game.close()
            self._open.pop(key, None)

    def let_go(self) -> None:
        """Close the games that no page is looking at, so that a terminal can resume them."""
        with self._lock:
            for key in [key for key, game in self._open.items() if game.unwatched and not game.working]:
                self._open.pop(key).close()
            self._clicks = {click: key for click, key in self._clicks.items() if key in self._open}

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()

    def _keep_tidy(self) -> None:
        while not self._closed.wait(UNWATCHED_SECONDS / 4):
            self.let_go()
