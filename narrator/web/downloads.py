"""The first download of a model: asked for on a page, and followed there."""

import threading
from collections.abc import Sequence
from typing import Literal, Protocol

from pydantic import BaseModel

from narrator.models import Download, Watcher
from narrator.web.failures import explain

Stage = Literal["waiting", "download", "convert"]


class Downloadable(Protocol):
    def downloads(self) -> list[Download]: ...
    def prepare(self) -> None: ...


class Progress(BaseModel):
    name: str
    size: int
    stage: Stage = "waiting"
    fraction: float = 0


class DownloadStatus(BaseModel):
    missing: list[Progress]
    running: bool
    error: str | None


class PageWatcher(Watcher):
    """Agrees only to what somebody asked for on a page."""

    def __init__(self) -> None:
        self._agreed: set[str] = set()
        self._progress: dict[str, Progress] = {}
        self._fetching = threading.Lock()
        self._error: str | None = None
        self.reason_to_wait = ""

    def waiting(self, reason: str) -> None:
        self.reason_to_wait = reason

    def agree(self, download: Download) -> bool:
        return download.name in self._agreed

    def progress(self, download: Download, stage: Literal["download", "convert"], fraction: float) -> None:
        self._progress[download.name] = Progress(**download.model_dump(), stage=stage, fraction=fraction)

    def status(self, needs: Sequence[Downloadable]) -> DownloadStatus:
        missing = {download.name: download for need in needs for download in need.downloads()}
        return DownloadStatus(
            missing=[
                self._progress.get(name) or Progress(**each.model_dump()) for name, each in missing.items()
            ],
            running=self._fetching.locked(),
            error=self._error,
        )

    def fetch(self, needs: Sequence[Downloadable]) -> None:
        """Start in the background, unless a download is already running."""
        names = [download.name for need in needs for download in need.downloads()]
        if self._fetching.acquire(blocking=False):
            self._error = None
            self._agreed.update(names)
            threading.Thread(target=self._prepare, args=(needs,), daemon=True).start()

    def _prepare(self, needs: Sequence[Downloadable]) -> None:
        try:
            for need in needs:
                need.prepare()
        except Exception as error:  # nobody else would hear of it
            self._error = explain(error)
        finally:
            self._progress.clear()
            self._fetching.release()
