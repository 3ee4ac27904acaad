"""A story as text: its turns joined up, and its sentences."""

import re
from collections.abc import Sequence

_TITLE = r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)"
# Trailing dots are how people leave a sentence open, so only a single one is a full stop.
_STOP = re.compile(rf"(?:{_TITLE}(?<!\.)\.(?!\.)|[!?]+)[\"”’')]*(?=\s|$)")
_TRAILING_DOTS = re.compile(r"\s*(?:\.{2,}|…)\s*$")


def join_story(pieces: Sequence[str]) -> str:
    story = ""
    for piece in filter(None, map(str.strip, pieces)):
        story = _TRAILING_DOTS.sub("", story)
        story += piece if not story or piece[0] in ",.;:!?…" else f" {piece}"
    return story


def split_sentences(text: str) -> tuple[list[str], str]:
    """The finished sentences, and the unfinished rest."""
    finished, start = [], 0
    for stop in _STOP.finditer(text):
        finished.append(text[start : stop.end()].strip())
        start = stop.end()
    return finished, _TRAILING_DOTS.sub("", text[start:]).strip()


def open_sentence(pieces: Sequence[str]) -> str:
    """The sentence that the next teller must finish, or nothing."""
    return split_sentences(join_story(pieces))[1]
