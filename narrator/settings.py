"""Where things are kept, and which model the user chose."""

import os
from pathlib import Path

import platformdirs
from pydantic import BaseModel, ConfigDict, SecretStr

APP = "story-narrator"


def home() -> Path:
    """The folder for saves and other things that hold users' words."""
    chosen = os.environ.get("NARRATOR_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path(APP, appauthor=False)


def model_cache() -> Path:
    """The folder for converted models. NARRATOR_HOME does not move it: they are large and shared."""
    if chosen := os.environ.get("NARRATOR_CACHE"):
        return Path(chosen).expanduser()
    if hub_home := os.environ.get("HF_HOME"):  # the user has already said where large models go
        return Path(hub_home).expanduser() / APP
    return platformdirs.user_cache_path(APP, appauthor=False)


class ModelSettings(BaseModel):
    model_config = ConfigDict(frozen=True)

    model: str = "local"
    base_url: str | None = None
    api_key: SecretStr | None = None

    @classmethod
    def choose(cls, model: str | None = None, base_url: str | None = None) -> "ModelSettings":
        """Arguments first, then the NARRATOR_ variables, then the default."""
        key = os.environ.get("NARRATOR_API_KEY", "").strip()
        return cls(
            model=(model or os.environ.get("NARRATOR_MODEL") or "local").strip(),
            base_url=(base_url or os.environ.get("NARRATOR_BASE_URL") or "").strip() or None,
            api_key=SecretStr(key) if key else None,
        )
