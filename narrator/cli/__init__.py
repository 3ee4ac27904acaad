"""The `narrator` command."""

import sys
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
    app(args, prog_name="narrator", windows_expand_args=False)
