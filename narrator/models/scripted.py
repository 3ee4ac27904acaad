"""A model for tests that says exactly what it is given."""

from collections import deque
from collections.abc import Iterable

from pydantic import BaseModel

from narrator.errors import ModelError
from narrator.models.base import Model
from prompts import Prompt


class ScriptedModel(Model):
    """Gives its replies in order, raising those that are exceptions, and keeps the prompts it was sent."""

    source = "mock"

    def __init__(self, replies: Iterable[str | Exception]) -> None:
        super().__init__("scripted mock")
        self._replies = deque(replies)
        self.prompts: list[Prompt] = []

    def chat(
        self,
        prompt: Prompt,
        *,
        max_tokens: int = 80,
        temperature: float = 0.0,
        seed: int = 0,
        schema: type[BaseModel] | None = None,
    ) -> str:
        self.prompts.append(prompt)
        if not self._replies:
            raise ModelError("The scripted model has no replies left.")
        reply = self._replies.popleft()
        if isinstance(reply, Exception):
            raise reply
        return reply
