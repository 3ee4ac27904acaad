"""A table that a page is looking at. The computers take their turns on a thread of its own."""

import threading
from contextlib import suppress
from time import monotonic

from narrator.errors import NarratorError
from narrator.opponents import Reaction
from narrator.table import StaleError, Table
from narrator.web.failures import ConflictError, explain

UNWATCHED_SECONDS = 20
"""With no page asking for this long, the computers stop and the save is let go."""
_QUICK_SECONDS = 0.8
_SECONDS_A_WORD = 0.12
_LONGEST_SECONDS = 4.0


class LiveGame:
    def __init__(self, table: Table, pace: float) -> None:
        self.table = table
        self.working = False
        self._pace = pace
        self._seen = monotonic()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._failure: tuple[int, str] | None = None
        self._race: tuple[int, float, list[Reaction]] | None = None
        # A story finished on another day keeps the title that it has.
        self._needs_title = table.waiting.kind != "over"
        self._needs_loading = self._needs_title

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

    def wake(self) -> None:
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
        self.wake()

    def close(self) -> None:
        self._closed.set()
        self.table.close()

    def start_race(self, version: int) -> None:
        """The call has just been shown. After a reload it is shown again, and the clock starts afresh."""
        reactions = self.table.reactions()
        if version != self.table.version:
            raise StaleError
        self._race = (version, monotonic(), reactions)

    def slaps_so_far(self) -> list[Reaction]:
        """A computer's card stays secret until the moment that it slaps."""
        race = self._race
        if race is None or race[0] != self.table.version or "untimed" in self.table.plan.setup.options:
            raise ConflictError("No race is running.")
        elapsed = monotonic() - race[1]
        slaps = (each for each in race[2] if each.action.kind == "slap" and each.seconds <= elapsed)
        return sorted(slaps, key=lambda slap: slap.seconds)

    def _has_work(self) -> bool:
        if self._closed.is_set() or self.unwatched or self.error:
            return False
        waiting = self.table.waiting
        return waiting.automatic or (waiting.kind == "over" and self._needs_title)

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
            self._needs_title = False
            with suppress(NarratorError):  # a storybook can do without one
                self.table.give_title()
            return
        if self._pace and waiting.kind == "computer":
            self.table.think_ahead()
            if self._closed.wait(self._pace * self._reading_seconds()) or version != self.table.version:
                return
        self.table.step()
        if self._pace and self.table.waiting.kind == "ruling":
            self.table.think_ahead()

    def _reading_seconds(self) -> float:
        """Time to take in the last turn before the next one lands."""
        turns = self.table.view().turns
        if not turns or turns[-1].source == "human":
            return _QUICK_SECONDS
        return min(_QUICK_SECONDS + _SECONDS_A_WORD * len(turns[-1].text.split()), _LONGEST_SECONDS)
