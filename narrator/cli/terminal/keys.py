"""Single key presses, with no Enter and a time limit."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

NextKey = Callable[[float], str | None]
"""Waits at most so many seconds for a key. An empty key means that the keyboard has gone."""

if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def listening() -> Iterator[NextKey]:
        def next_key(seconds: float) -> str | None:
            until = time.monotonic() + seconds
            while not msvcrt.kbhit():
                if time.monotonic() >= until:
                    return None
                time.sleep(0.005)
            return msvcrt.getwch()

        yield next_key

else:
    import select

    @contextmanager
    def listening() -> Iterator[NextKey]:
        import termios
        import tty

        keyboard = sys.stdin.fileno()

        def next_key(seconds: float) -> str | None:
            ready = select.select([keyboard], [], [], max(seconds, 0))[0]
            return os.read(keyboard, 1).decode("latin-1") if ready else None

        before = termios.tcgetattr(keyboard)
        try:
            tty.setcbreak(keyboard, termios.TCSADRAIN)
            yield next_key
        finally:
            termios.tcsetattr(keyboard, termios.TCSADRAIN, before)


def presses(next_key: NextKey, seconds: float) -> Iterator[str]:
    """Every key pressed in the next so many seconds."""
    until = time.monotonic() + seconds
    while (key := next_key(until - time.monotonic())) is not None:
        yield key.lower()
        if time.monotonic() > until and seconds:
            return
