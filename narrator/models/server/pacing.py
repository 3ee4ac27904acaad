"""When to try again. One pace is shared by all the threads that use a server."""

import math
import random
import threading
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic, sleep

BACKOFF = (0.25, 0.75, 2.0)
INVITED_RETRIES = 6
"""How often to come back when the server itself says when."""
LONGEST_WAIT = 90.0


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks for, given as a number or as a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        value = headers.get(name, "")
        try:
            seconds = float(value) * unit
        except ValueError:
            try:
                when = parsedate_to_datetime(value)
            except (ValueError, OverflowError):
                continue
            seconds = (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
        if math.isfinite(seconds):
            return max(seconds, 0.0)
    return None


class Pace:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open_at = 0.0
        self.answers = 0
        self.down = False
        """The last request used up its retries, so the next gets one try: thirty pupils fail in seconds."""

    def hold(self, seconds: float) -> None:
        with self._lock:
            self._open_at = max(self._open_at, monotonic() + seconds)

    def held_for(self) -> float:
        return max(self._open_at - monotonic(), 0.0)

    def wait(self) -> None:
        while 0 < (seconds := self.held_for()) <= LONGEST_WAIT:
            sleep(seconds)

    def answered(self) -> None:
        with self._lock:
            self.answers += 1
            self.down = False


class Retries:
    """The patience of one request."""

    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self._answers = pace.answers
        self._hopeless = pace.down
        self._failures = 0
        self._waited = 0.0

    def again(self, asked: float | None, rate_limited: bool) -> bool:
        """Waits as long as is due, and says whether to send the request again."""
        if self._pace.answers != self._answers:
            self._hopeless = False
            if rate_limited:
                # Others are getting through, so this one only lost the race for a slot.
                self._failures = min(self._failures, len(BACKOFF) - 1)
        self._answers = self._pace.answers
        backoff = BACKOFF[min(self._failures, len(BACKOFF) - 1)] * random.uniform(1, 1.25)
        seconds = backoff if asked is None else max(asked, 0.05)
        self._failures += 1
        self._waited += seconds
        if asked is not None:
            self._pace.hold(seconds)
        allowed = len(BACKOFF) if asked is None else INVITED_RETRIES
        if self._hopeless or self._failures > allowed or self._waited > LONGEST_WAIT:
            self._pace.down = True
            return False
        if asked is None:
            sleep(seconds)
        return True
