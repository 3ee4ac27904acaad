"""What the commands share: the consoles, the model options, and following a download."""

import os
import shlex
import shutil
import sys
import threading
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console
from rich.filesize import decimal
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn

from narrator.models import Download, Model, Watcher, open_model
from narrator.safety import SafetyCheck
from narrator.text import one_line

# Stories hold brackets and colons, so strings are never read as markup or emoji codes.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="local (the default), local:HUB_ID_OR_FOLDER, mock, openai:NAME or ollama:NAME. "
        "Also NARRATOR_MODEL.",
    ),
]
BaseUrlOption = Annotated[
    str | None,
    typer.Option(
        "--base-url",
        metavar="URL",
        help="The address of an OpenAI-compatible server. Also NARRATOR_BASE_URL.",
    ),
]


def notice(text: str) -> None:
    """One line on standard error."""
    err.print(one_line(text), soft_wrap=True)


def at_terminal() -> bool:
    """Whether somebody can answer a question."""
    return sys.stdin is not None and sys.stdin.isatty()


def quoted(path: object) -> str:
    """As it must be typed in a command."""
    return f'"{path}"' if sys.platform == "win32" else shlex.quote(str(path))


def program() -> str:
    """How to run this command again. After `make play` or `uv run`, a bare `narrator` is not found."""
    if "UV_RUN_RECURSION_DEPTH" in os.environ:
        return "uv run narrator"
    started = sys.argv[0]
    if shutil.which("narrator") or Path(started).stem != "narrator":
        return "narrator"
    return quoted(started)


def progress_bar(*, transient: bool = False) -> Progress:
    """A bar on standard error, drawn only on a terminal."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=err,
        disable=not err.is_terminal,
        redirect_stdout=False,
        transient=transient,
    )


class TerminalWatcher(Watcher):
    """Asks before a download if somebody is there, and shows how far it has got."""

    def __init__(self) -> None:
        self._drawing = threading.Lock()
        self._bar: Progress | None = None
        self._task = TaskID(0)
        self._label = ""
        self._shown = -1.0
        self._reason = ""

    def waiting(self, reason: str) -> None:
        with self._drawing:
            if reason not in ("", self._reason):
                notice(reason)
            self._reason = reason

    def agree(self, download: Download) -> bool:
        notice(f"{download.name} must be downloaded once: {decimal(download.size)}. Then it works offline.")
        if not at_terminal():
            notice("There is no terminal to ask on, so the download starts now.")
            return True
        try:
            return typer.confirm("Download it now?", default=True, err=True)
        except typer.Abort:
            err.print()
            return False

    def progress(self, download: Download, stage: Literal["download", "convert"], fraction: float) -> None:
        label = one_line(f"{'Downloading' if stage == 'download' else 'Preparing'} {download.name}")
        with self._drawing:
            if label != self._label:
                self.close()
                self._label, self._shown = label, -1.0
            if self._shown >= 1:
                return
            if err.is_terminal:
                self._draw(fraction)
            elif int(fraction * 10) > self._shown * 10:
                notice(f"{label}: {fraction:.0%}")
            self._shown = max(self._shown, fraction)

    def _draw(self, fraction: float) -> None:
        if self._bar is None:
            self._bar = progress_bar()
            self._task = self._bar.add_task(self._label, total=1)
            self._bar.start()
            # A failed or interrupted download must not leave the cursor hidden.
            err.show_cursor()
        self._bar.update(self._task, completed=fraction)
        if fraction >= 1:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def open_cli_model(
    model: str | None, base_url: str | None, *, sends: str = "The words you give", checks_safety: bool = False
) -> Model:
    """The chosen model, not yet loaded. If it is on another machine, says that `sends` will go there."""
    opened = open_model(model, base_url, watcher=TerminalWatcher())
    if opened.remote_host:
        notice(f"{sends} will be sent to another machine, {opened.remote_host}, for {opened.name} to read.")
    if checks_safety and (weaker := SafetyCheck(opened).notice):
        notice(weaker)
    return opened
