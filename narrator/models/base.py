"""The one interface that every back end offers."""

import threading
from abc import ABC, abstractmethod
from typing import Literal

from pydantic import BaseModel

from prompts import Prompt


class Usage(BaseModel):
    prompt_tokens: int = 0
    output_tokens: int = 0


class Download(BaseModel):
    """A model that must be fetched before first use."""

    name: str
    size: int
    """In bytes."""

    @property
    def disk_needed(self) -> int:
        """The download and its converted copy are on the disk together."""
        return int(self.size * 1.7)


class Watcher:
    """How a front end follows a first download or a long wait. This one agrees and shows nothing."""

    def agree(self, download: Download) -> bool:
        return True

    def progress(self, download: Download, stage: Literal["download", "convert"], fraction: float) -> None:
        """Called from any thread, with 1.0 at the end of each stage."""

    def waiting(self, reason: str) -> None:
        """A server is busy or still loading. Called from any thread, and with "" when the wait is over."""


class Model(ABC):
    """Making one is instant: nothing is loaded or sent until it is prepared or used. Safe across threads."""

    source: Literal["model", "mock"] = "model"
    """The label on everything that it writes."""
    remote_host: str | None = None
    """The other machine that receives the text, if there is one. Reading it may ask a local server."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.usage = Usage()
        self._counting = threading.Lock()

    def downloads(self) -> list[Download]:
        """What `prepare` would have to fetch. Empty once the model is on this machine."""
        return []

    def prepare(self) -> None:  # noqa: B027 - most back ends have nothing to do
        """Fetch and load now, not at first use. Raises ModelError."""

    @abstractmethod
    def chat(
        self,
        prompt: Prompt,
        *,
        max_tokens: int = 80,
        temperature: float = 0.0,
        seed: int = 0,
        schema: type[BaseModel] | None = None,
    ) -> str:
        """The answer alone, never blank. `schema` asks for JSON where that is offered; the caller validates.

        Raises BadReplyError for a refusal or an unusable reply, and ModelError for an outage.
        """

    def _count(self, prompt_tokens: int, output_tokens: int) -> None:
        with self._counting:
            self.usage.prompt_tokens += prompt_tokens
            self.usage.output_tokens += output_tokens
