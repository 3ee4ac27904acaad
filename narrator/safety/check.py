"""The safety checks as a given model runs them."""

from narrator.models import Download, Model
from narrator.safety.signs import worrying_words
from narrator.safety.wording import unsafe


class SafetyCheck:
    """Making one is instant. Safe across threads."""

    notice: str | None = None

    def __init__(self, model: Model) -> None:
        self._model = model

    def downloads(self) -> list[Download]:
        return []

    def prepare(self) -> None:
        pass

    def harm(self, text: str, before: str = "") -> str | None:
        """The kind of harm in words for a child that go on from `before`, or None."""
        return unsafe(text) or (unsafe(f"{before} {text}") if before else None)

    def worrying_words(self, text: str) -> list[str]:
        return worrying_words(text)
