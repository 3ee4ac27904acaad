"""How often something may be done."""

import threading
from collections.abc import Hashable
from time import monotonic

from narrator.errors import UserError

_KEYS_BEFORE_TIDYING = 5000


class TooOftenError(UserError):
    """It can be tried again shortly."""


class RateLimit:
    """Each key may go `burst` times at once, and then once every `seconds`. None is shut out for longer."""

    def __init__(self, burst: int, seconds: float, message: str) -> None:
        self._burst, self._seconds, self._message = burst, seconds, message
        self._rested_at: dict[Hashable, float] = {}
        self._lock = threading.Lock()

    def check(self, key: Hashable) -> None:
        if self._rested_at.get(key, 0) - monotonic() > (self._burst - 1) * self._seconds:
            raise TooOftenError(self._message)

    def spend(self, key: Hashable) -> None:
        with self._lock:
            self.check(key)
            now = monotonic()
            if len(self._rested_at) > _KEYS_BEFORE_TIDYING:
                self._rested_at = {each: at for each, at in self._rested_at.items() if at > now}
            self._rested_at[key] = max(now, self._rested_at.get(key, 0)) + self._seconds
