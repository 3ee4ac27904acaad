"""A recording for each pupil."""

from collections.abc import Callable
from pathlib import PurePath

from narrator.classroom.pupil_files import PupilWork
from narrator.classroom.sheet import HEARD_NOTES
from narrator.errors import UserError
from narrator.files import cell_text
from narrator.hearing import Heard, without_rude_words
from narrator.models.speech import RECORDING_SUFFIXES

GAP = "[…]"
Listen = Callable[[bytes], Heard]
"""Gives every word of a recording, rude or not. A UserError becomes that pupil's problem."""


def is_recording(path: PurePath) -> bool:
    return path.suffix.lower() in RECORDING_SUFFIXES


def spoken_work(heard: Heard | UserError, name: str, card: str) -> PupilWork:
    """A rude word may be misheard, so it is kept from the slip. The private look still reads it."""
    if isinstance(heard, UserError):
        raise heard
    if not (whole := cell_text(heard.text)):
        raise UserError("No words could be heard in the recording.")
    shown = without_rude_words(whole, gap=GAP)
    return PupilWork(name, card, shown, rest=whole * (shown != whole), heard=HEARD_NOTES[heard.source])
