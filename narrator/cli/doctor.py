"""`narrator doctor`: checks the set-up and says how to fix it. It downloads nothing and shows no key."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import typer
from rich.filesize import decimal
from rich.text import Text

from narrator.cli.common import BaseUrlOption, ModelOption, err, out
from narrator.errors import BadReplyError, ModelError, NarratorError
from narrator.models import Model, open_model
from narrator.settings import home, model_cache
from narrator.text import one_line

if TYPE_CHECKING:
    from narrator.models.server import ServerModel

MEMORY_NEEDED = 5 * 10**9
_STYLES = {"ok": "green", "note": "yellow", "FIX": "bold red"}


class Finding(NamedTuple):
    state: Literal["ok", "note", "FIX"]
    topic: str
    words: str
    exit_code: int = 0


def doctor(model: ModelOption = None, base_url: BaseUrlOption = None) -> None:
    """Check the set-up and say how to fix it."""
    exit_code = 0
    for finding in _examine(model, base_url):
        state = (f"{finding.state:<5}", _STYLES[finding.state])
        out.print(Text.assemble(state, f"{finding.topic:<9}", one_line(finding.words)), soft_wrap=True)
        exit_code = max(exit_code, finding.exit_code)
    out.print("\nFix what is marked FIX, then run this again." if exit_code else "\nReady to play.")
    raise typer.Exit(exit_code)


def _examine(name: str | None, base_url: str | None) -> Iterator[Finding]:
    from narrator.models.server import ServerModel

    yield _folder("saves", home(), "NARRATOR_HOME")
    try:
        model = open_model(name, base_url)
        if isinstance(model, ServerModel):
            yield from _server(model)
        elif model.source == "mock":
            yield Finding("note", "model", "mock: made-up lines for trying things out, not a real model.")
        else:
            yield from _local(model)
    except NarratorError as error:
        yield Finding("FIX", "model", str(error), error.exit_code)


def _server(model: "ServerModel") -> Iterator[Finding]:
    from narrator.models.server.failures import UnknownModelError
    from prompts import render

    endpoint = model.endpoint
    if model.remote_host:
        yield Finding("note", "address", f"{endpoint.url}: stories and endings go to {model.remote_host}.")
    else:
        yield Finding("note", "address", f"{endpoint.url}, on this machine.")
    yield Finding("note", "key", f"From {endpoint.key_variable}." if endpoint.key else "None is sent.")
    if endpoint.key and endpoint.url.startswith("http:") and not endpoint.is_loopback:
        yield Finding("note", "key", "It travels unencrypted. Use an https:// address if there is one.")

    try:
        with err.status("Asking the model to say hello"):
            model.chat(render("doctor"), max_tokens=16)
    except ModelError as error:
        yield Finding("FIX", "server", str(error), error.exit_code)
        if isinstance(error, UnknownModelError | BadReplyError):
            yield from _other_models(model)
    else:
        yield Finding("ok", "server", f"{endpoint.model} answered.")


def _other_models(model: "ServerModel") -> Iterator[Finding]:
    if names := model.models():
        nearest = get_close_matches(model.endpoint.model, names, n=8, cutoff=0)
        more = f", and {len(names) - len(nearest)} more" if len(names) > len(nearest) else ""
        yield Finding("note", "models", f"The server has {', '.join(nearest)}{more}.")


def _local(model: Model) -> Iterator[Finding]:
    from narrator.judging import Judge

    needed = {download.name: download.size for download in [*model.downloads(), *Judge(model).downloads()]}
    if not needed:
        yield Finding("ok", "model", f"The model ({model.name}) is on this machine, and needs no network.")
    for name, size in needed.items():
        yield Finding("note", "model", f"{name} is not here yet. Its first use downloads {decimal(size)}.")
    if needed:
        if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
            yield Finding("FIX", "network", "HF_HUB_OFFLINE forbids the download. Unset it once.", 1)
        cache = _folder("cache", model_cache(), "NARRATOR_CACHE")
        yield cache
        if cache.state == "ok":
            # A download and its converted copy are on the disk together.
            yield _disk(model_cache(), int(sum(needed.values()) * 1.5))
    else:
        yield Finding("ok", "cache", str(model_cache()))

    if memory := _memory():
        if memory < MEMORY_NEEDED:
            advice = "Close other programs, or use a smaller model or a server."
            yield Finding(
                "note", "memory", f"{decimal(memory)}, and the default model may need 5 GB. {advice}"
            )
        else:
            yield Finding("ok", "memory", decimal(memory))


def _nearest_existing(path: Path) -> Path:
    return next((folder for folder in (path, *path.absolute().parents) if folder.exists()), path)


def _folder(topic: str, path: Path, variable: str) -> Finding:
    try:
        with tempfile.TemporaryFile(dir=_nearest_existing(path)):
            return Finding("ok", topic, str(path))
    except OSError as error:
        words = f"Cannot write in {path} ({error.strerror}). Set {variable} to another folder."
        return Finding("FIX", topic, words, 2)


def _disk(path: Path, needed: int) -> Finding:
    free = shutil.disk_usage(_nearest_existing(path)).free
    words = f"{decimal(free)} free, and about {decimal(needed)} needed."
    if free < needed:
        return Finding("FIX", "disk", f"{words} Make room, or set NARRATOR_CACHE to another disk.", 1)
    return Finding("ok", "disk", words)


def _memory() -> int | None:
    """The machine's memory, or its container's if that is less. Windows does not say this way."""
    try:
        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, OSError, ValueError):
        return None
    try:
        return min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    except (OSError, ValueError):
        return memory
