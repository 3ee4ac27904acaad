"""The `narrator` command."""

import os
import sys
import threading
from collections.abc import Sequence


def main(args: Sequence[str] | None = None) -> None:
    """Run one command and exit with its code."""
    from narrator.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            # Redirected output is UTF-8 everywhere; an old terminal shows "?" for what it cannot draw.
            reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    if reconfigure := getattr(sys.stdin, "reconfigure", None):
        reconfigure(errors="replace")
    # A story may hold * or ~, which must not be taken for file patterns on Windows.
    try:
        app(args, prog_name="narrator", windows_expand_args=False)
    except SystemExit as stop:
        # A turn still being told would hold up the exit, or crash it. Everything finished is on disk.
        if args is None and any(thread.name.startswith("narrator-table") for thread in threading.enumerate()):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(stop.code if isinstance(stop.code, int) else 1)
        raise
