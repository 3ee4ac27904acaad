"""Keeping users' and models' text as plain text."""

import re
from collections.abc import Iterable

# Terminal escapes, other control characters, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


def printable(text: str) -> str:
    """The text without anything that could steer a terminal or break an encoder. Line breaks stay."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def words(text: str) -> list[str]:
    """The words of a text, in lower case."""
    return _WORD.findall(text.replace("’", "'").lower())


def listed(names: Iterable[str], last: str = "and") -> str:
    *others, final = [*names] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
