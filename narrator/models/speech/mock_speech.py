"""A stand-in that tells sound from silence, and makes the words up."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from narrator.models.speech.hints import Hints
from narrator.models.speech.speech_model import SpeechModel
from narrator.text import listed

if TYPE_CHECKING:
    from narrator.models.speech.sound import Sound


class MockSpeechModel(SpeechModel):
    """Hears each of `lines` in turn, and after them a line that names the hinted cards."""

    source = "mock"

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self.lines = list(lines)

    def _transcribe(self, parts: "list[Sound]", hints: Hints) -> str:
        if not parts:
            return ""
        if self.lines:
            return self.lines.pop(0)
        if hints.cards:
            return f"along came {listed(f'the {card}' for card in hints.cards)} and then"
        return "The mock cannot hear, so it made up these words."
