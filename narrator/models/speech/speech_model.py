"""What a speech model offers."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Literal

from narrator.models.base import Download
from narrator.models.speech.hints import Hints

if TYPE_CHECKING:
    from narrator.models.speech.sound import Sound


class SpeechModel(ABC):
    """Making one is instant. Safe across threads."""

    source: Literal["model", "mock"] = "model"

    def downloads(self) -> list[Download]:
        return []

    def prepare(self) -> None:  # noqa: B027 - the mock has nothing to do
        """Fetch and load now, not at first use. Raises ModelError."""

    def transcribe(self, recording: bytes, hints: Hints | None = None) -> str:
        """The words in a recording, or "" if nobody spoke. Raises RecordingError and ModelError."""
        from narrator.models.speech.sound import decode, spoken_parts  # slow to import

        return self._transcribe(spoken_parts(decode(recording)), hints or Hints())

    @abstractmethod
    def _transcribe(self, parts: "list[Sound]", hints: Hints) -> str: ...
