"""Language models behind one small interface."""

from narrator.errors import UserError
from narrator.models.base import Download, Model, Usage, Watcher
from narrator.models.drafts import Continuer, Draft, Drafts
from narrator.settings import ModelSettings

__all__ = ["Continuer", "Download", "Draft", "Drafts", "Model", "Usage", "Watcher", "open_model"]


def open_model(
    model: str | None = None, base_url: str | None = None, *, watcher: Watcher | None = None
) -> Model:
    """The model named like `--model`: local, local:HUB_ID_OR_FOLDER, mock, openai:NAME or ollama:NAME."""
    settings = ModelSettings.choose(model, base_url)
    kind, colon, name = settings.model.partition(":")
    # Back ends are imported late: each brings a slow library.
    if settings.model == "mock":
        from narrator.models.mock import MockModel

        return MockModel()
    if kind == "local" and (name or not colon):
        # A stray NARRATOR_BASE_URL must not overrule an explicit --model local.
        if base_url or (settings.base_url and not model):
            raise UserError("A base URL needs the name of the server's model: add --model openai:NAME.")
        from narrator.models.local import LocalModel

        return LocalModel(name or None, watcher or Watcher())
    if kind in ("openai", "ollama") or settings.base_url:
        from narrator.models.server import ServerModel

        return ServerModel(settings, watcher or Watcher())
    raise UserError(
        f"There is no model called {settings.model!r}. "
        "Choose local, local:HUB_ID_OR_FOLDER, mock, openai:NAME or ollama:NAME."
    )
