"""Models on a server that speaks OpenAI's chat API."""

from narrator.models.server.model import ServerModel

__all__ = ["ServerModel"]
