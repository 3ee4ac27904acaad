"""Files that the pages keep for their users."""

import secrets
from pathlib import Path


def write_whole(path: Path, text: str) -> None:
    """A killed server leaves the old file or the new one, never half of each."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{secrets.token_hex(4)}.unfinished")
    unfinished.write_text(text, encoding="utf-8")
    unfinished.replace(path)
