"""When to try again. One pace is shared by all the threads that use a server.

The SDK's own retries would lose four things: they skip a broken reply of status 200, wait out a time-out
again, treat a loading server like a dead one, and tell neither the user nor the other threads of a wait.
"""

import random
import threading
from collections.abc import Callable
from time import monotonic, sleep

from narrator.models.server.request_errors import RequestError

BACKOFF = (0.25, 0.75, 2.0)
BUSY_BACKOFF = (0.5, 1, 2, 4, 8, 15, 15, 15)
INVITED_RETRIES = 6
"""How often to come back when the server itself says when."""
LONGEST_WAIT = 90.0


class Pace:
    def __init__(self, waiting: Callable[[str], None]) -> None:
        self.waiting = waiting
        self._lock = threading.Lock()
        self._open_at = 0.0
        self.answers = 0
        self.down = False
        """The last request used up its retries, so the next gets one try: thirty pupils fail in seconds."""

    def hold(self, seconds: float) -> None:
        with self._lock:
            self._open_at = max(self._open_at, monotonic() + seconds)

    def wait(self) -> float:
        """Sits out a hold. If it is too long for that, gives the seconds left."""
        while 0 < (seconds := self._open_at - monotonic()) <= LONGEST_WAIT:
            sleep(seconds)
        return max(seconds, 0)

    def answered(self) -> None:
        with self._lock:
            self.answers += 1
            self.down = False
        self.waiting("")


class Retries:
    """The patience of one request."""

    def __init__(self, pace: Pace) -> None:
        self._pace, self._answers, self._hopeless = pace, pace.answers, pace.down
        self._failures, self._waited = 0, 0.0

    def again(self, error: RequestError) -> bool:
        """Waits as long as is due, and says whether to send the request again."""
        if self._pace.answers != self._answers:
            self._answers, self._hopeless = self._pace.answers, False
            if error.status == 429:
                # Others are getting through, so this one only lost the race for a slot.
                self._failures = min(self._failures, 2)
        pauses: tuple[float, ...] = BUSY_BACKOFF if error.is_busy else BACKOFF
        if error.wait is not None:
            self._pace.hold(error.wait)
            if not error.is_loading:
                pauses = (0.05,) * INVITED_RETRIES
        spent = self._hopeless or self._failures >= len(pauses)
        seconds = 0 if spent else max(pauses[self._failures] * random.uniform(1, 1.2), error.wait or 0)
        self._failures += 1
        self._waited += seconds
        if spent or self._waited > LONGEST_WAIT:
            self._pace.down = True
            return False
        if self._waited > 1 and (error.is_busy or error.wait):
            state = "still loading" if error.is_loading else "busy"
            self._pace.waiting(f"The model's server is {state}. Waiting for it, for a minute or so.")
        sleep(seconds)
        return True
