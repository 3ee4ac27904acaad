"""The tables that pages are looking at, each known by the name of its save."""

import threading
from contextlib import suppress
from pathlib import Path
from time import monotonic

from narrator.errors import NarratorError
from narrator.models import Model
from narrator.publish import BookFolder
from narrator.table import Plan, Table, new_save_path, reading_seconds, saves_folder
from narrator.web.failures import MissingError, explain
from narrator.web.races import Race

UNWATCHED_SECONDS = 20
"""With no page asking for this long, the computers stop and the save is let go."""
_LONGEST_NAME = 200


class LiveGame:
    """The computers take their turns on a thread of its own."""

    def __init__(self, table: Table, pace: float) -> None:
        self.table = table
        self.working = False
        self.once_on_devices: frozenset[int] = frozenset()
        self.followed_by: str | None = None
        """The next deal, if a guest began it, for the host's screen to follow."""
        self._pace = pace
        self._seen = monotonic()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._failure: tuple[int, str] | None = None
        self._race: Race | None = None
        # A story finished on another day keeps the title that it has.
        self._needs_loading = table.waiting.kind != "over"
        self._titled_version = None if self._needs_loading else table.version

    @property
    def book(self) -> BookFolder:
        assert self.table.path is not None
        return BookFolder(self.table.path)

    @property
    def keeps_recordings(self) -> bool:
        with suppress(NarratorError):  # the storybook will say what is wrong
            return self.book.read().keeps_recordings
        return False

    @property
    def error(self) -> str | None:
        """Why the computers are stuck at this moment of the game."""
        failure = self._failure
        return failure[1] if failure and failure[0] == self.table.version else None

    @property
    def unwatched(self) -> bool:
        return monotonic() - self._seen > UNWATCHED_SECONDS

    def watch(self) -> None:
        self._seen = monotonic()

    def start_computers(self) -> None:
        """Set the computers going if they have something to do. Returns at once."""
        with self._lock:
            if self.working or not (self._needs_loading or self._has_work()) or self.table.downloads():
                return
            if self._needs_loading:
                self._needs_loading = False
                threading.Thread(target=self._load, daemon=True).start()
            if self._has_work():
                self.working = True
                threading.Thread(target=self._work, daemon=True).start()

    def retry(self) -> None:
        self._failure = None
        self.start_computers()

    def close(self) -> None:
        self._closed.set()
        self.table.close()

    def race(self, version: int) -> Race:
        with self._lock:
            if self._race is None or not self._race.version == version == self.table.version:
                self._race = Race(self.table, version)
            return self._race

    def _has_work(self) -> bool:
        if self._closed.is_set() or self.unwatched or self.error:
            return False
        waiting = self.table.waiting
        return waiting.automatic or (waiting.kind == "over" and self._titled_version != self.table.version)

    def _load(self) -> None:
        with suppress(NarratorError):  # the first turn will meet the same failure, and show it
            self.table.prepare()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._has_work():
                    self.working = False
                    return
            version = self.table.version
            try:
                self._step()
            except Exception as error:  # nobody else would hear of it
                self._failure = (version, explain(error))

    def _step(self) -> None:
        waiting, version = self.table.waiting, self.table.version
        if waiting.kind == "over":
            self._titled_version = version
            with suppress(NarratorError):  # a storybook can do without one
                self.table.give_title()
            return
        if self._pace and waiting.kind == "computer":
            self.table.think_ahead()
            seconds = reading_seconds(next(reversed(self.table.view().turns), None))
            if self._closed.wait(self._pace * seconds) or version != self.table.version:
                return
        self.table.step()
        if self._pace and self.table.waiting.kind == "ruling":
            self.table.think_ahead()


def _save(key: str) -> Path:
    name = f"{key}.jsonl"
    if len(name.encode()) > _LONGEST_NAME or Path(name).name != name or not (saves_folder() / name).is_file():
        raise MissingError("There is no saved game at this address.")
    return saves_folder() / name


class LiveGames:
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
            game.book.delete()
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
