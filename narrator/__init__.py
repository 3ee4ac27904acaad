"""Storytelling card games, told and judged by a language model.

The names in `__all__` are the whole public API, and docs/python.md says what is promised of each.
They are imported when first used, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from narrator.errors import ModelError, NarratorError, UserError

if TYPE_CHECKING:
    from narrator.judging import Judge, Verdict
    from narrator.models import open_model
    from narrator.publish import storybook
    from narrator.table import Transcript, read_transcripts, tell_stories

__all__ = [
    "Judge",
    "ModelError",
    "NarratorError",
    "Transcript",
    "UserError",
    "Verdict",
    "open_model",
    "read_transcripts",
    "storybook",
    "tell_stories",
]

_HOMES = {
    "Judge": "judging",
    "Transcript": "table",
    "Verdict": "judging",
    "open_model": "models",
    "read_transcripts": "table",
    "storybook": "publish",
    "tell_stories": "table",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'narrator' has no attribute {name!r}")
        return getattr(import_module(f"narrator.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return list(__all__)
