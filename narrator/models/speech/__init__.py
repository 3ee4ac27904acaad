"""Speech to text. It runs on this machine whichever model tells the stories."""

import os

from narrator.errors import UserError
from narrator.models.base import Model, Watcher
from narrator.models.speech.hints import Hints
from narrator.models.speech.mock_speech import MockSpeechModel
from narrator.models.speech.recording_limits import (
    MAX_RECORDING_BYTES,
    MAX_RECORDING_SECONDS,
    RECORDING_SUFFIXES,
    RecordingError,
)
from narrator.models.speech.speech_model import SpeechModel

__all__ = [
    "MAX_RECORDING_BYTES",
    "MAX_RECORDING_SECONDS",
    "RECORDING_SUFFIXES",
    "Hints",
    "MockSpeechModel",
    "RecordingError",
    "SpeechModel",
    "open_speech_model",
]


def open_speech_model(beside: Model, watcher: Watcher | None = None) -> SpeechModel:
    """The mock beside the mock, and otherwise the real one, unless NARRATOR_SPEECH says which."""
    name = os.environ.get("NARRATOR_SPEECH", "").strip() or ("mock" if beside.source == "mock" else "local")
    if name == "mock":
        return MockSpeechModel()
    if name != "local":
        raise UserError(f"NARRATOR_SPEECH is {name!r}. Set it to local or mock, or unset it.")
    from narrator.models.speech.whisper import Whisper  # numpy is slow to import

    return Whisper(watcher or Watcher())
