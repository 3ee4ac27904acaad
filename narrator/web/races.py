"""One call, raced for at one screen or at several.

Every screen shows the call at one agreed moment and times its own people from there. The answers are gathered
and only then put in order, so the speed of a connection decides nothing.
"""

import threading
from collections.abc import Collection, Mapping
from time import monotonic

from narrator.games import Reaction
from narrator.table import Slap, StaleError, Table
from narrator.web.failures import ConflictError

_STEADY_SECONDS = 1.0
_LONGEST_TRIP = 3.0


class Race:
    def __init__(self, table: Table, version: int) -> None:
        self._rivals, self._seats = table.reactions(), table.waiting.seats
        if version != table.version:
            raise StaleError
        self.version = version
        self._table = table
        self._lock = threading.Lock()
        self._trips: dict[int, float] = {}
        """For each seat that is ready, the seconds that a request from its screen takes."""
        self._starts: float | None = None
        self._answers: dict[int, Slap | None] = {}

    def status(self) -> dict[str, object]:
        """`starts` is by the server's clock, which a page sets its own against from `now`."""
        with self._lock:
            return {"now": monotonic(), "starts": self._starts, "waiting_for": self._waiting_for()}

    def start_now(self) -> None:
        """The only screen has just shown the call. After a reload the clock starts afresh."""
        self._starts = monotonic()

    def get_ready(self, seats: Collection[int], trip: float) -> None:
        with self._lock:
            self._trips |= dict.fromkeys(set(seats) & set(self._seats), min(trip, _LONGEST_TRIP))
            self._go_on()

    def answer(self, seats: Collection[int], slaps: Mapping[int, Slap]) -> None:
        """Those of the seats that did not slap keep their cards. A seat's first answer stands."""
        with self._lock:
            if self._starts is None:
                raise ConflictError("The card has not been shown yet.")
            self._answers = {seat: slaps.get(seat) for seat in seats if seat in self._seats} | self._answers
            self._go_on()

    def go_on_without(self, seats: Collection[int]) -> None:
        with self._lock:
            self._answers |= {seat: None for seat in self._waiting_for() if seat in seats}
            self._go_on()

    def slaps_so_far(self) -> list[Reaction]:
        """A computer's card stays secret until the moment that it slaps."""
        if self._starts is None or not self._table.plan.timed:
            raise ConflictError("No race is running.")
        elapsed = monotonic() - self._starts
        slaps = (each for each in self._rivals if each.action.kind == "slap" and each.seconds <= elapsed)
        return sorted(slaps, key=lambda slap: slap.seconds)

    def _waiting_for(self) -> list[int]:
        ready = self._trips if self._starts is None else ()
        return [seat for seat in self._seats if seat not in self._answers and seat not in ready]

    def _go_on(self) -> None:
        if all(seat in self._answers for seat in self._seats):
            slaps = {seat: slap for seat, slap in self._answers.items() if slap}
            self._table.race(slaps, version=self.version)
        elif self._starts is None and not self._waiting_for():
            # A page that has just asked hears of the start within two round trips.
            self._starts = monotonic() + _STEADY_SECONDS + 2 * max(self._trips.values())
