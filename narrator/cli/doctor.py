"""`narrator doctor`: checks the set-up and says how to fix it. It downloads nothing and shows no key."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, NamedTuple

import typer
from rich.filesize import decimal
from rich.text import Text

from narrator.cli.common import BaseUrlOption, ModelOption, TerminalWatcher, err, out
from narrator.errors import ModelError, NarratorError
from narrator.judging import Judge
from narrator.models import Model, open_model
from narrator.models.server import ServerModel
from narrator.models.speech import open_speech_model
from narrator.safety import SafetyCheck
from narrator.settings import home, model_cache
from narrator.telling import Storyteller
from narrator.text import one_line
from rules import Card

MEMORY_NEEDED = 5 * 10**9
_STYLES = {"ok": "green", "note": "yellow", "todo": "yellow", "FIX": "bold red"}


class Finding(NamedTuple):
    state: Literal["ok", "note", "todo", "FIX"]
    topic: str
    words: str
    exit_code: int = 0


def doctor(model: ModelOption = None, base_url: BaseUrlOption = None) -> None:
    """Check the set-up and say how to fix it."""
    findings = []
    for finding in _examine(model, base_url):
        state = (f"{finding.state:<5}", _STYLES[finding.state])
        out.print(Text.assemble(state, f"{finding.topic:<9}", one_line(finding.words)), soft_wrap=True)
        findings.append(finding)
    if exit_code := max(finding.exit_code for finding in findings):
        out.print("\nFix what is marked FIX, then run this again.")
    elif any(finding.state == "todo" for finding in findings):
        out.print("\nNothing to fix so far. Start a game to download what is missing, then run this again.")
    else:
        out.print("\nReady to play.")
    raise typer.Exit(exit_code)


def _examine(name: str | None, base_url: str | None) -> Iterator[Finding]:
    yield _folder("saves", home(), "NARRATOR_HOME")
    model = None
    try:
        model = open_model(name, base_url, watcher=TerminalWatcher())
        if isinstance(model, ServerModel):
            yield from _server(model)
        elif model.source == "mock":
            yield Finding("note", "model", "mock: made-up lines for trying things out, not a real model.")
        else:
            yield from _local(model)
        if model.source != "mock":
            weaker = SafetyCheck(model).notice
            yield Finding(
                "note" if weaker else "ok", "safety", weaker or "Wording and meaning are both read."
            )
        yield from _requests(model)
        yield _speech(model)
    except NarratorError as error:
        yield Finding("FIX", "model", str(error), error.exit_code)
        if isinstance(model, ServerModel):
            yield from _other_models(model)


def _requests(model: Model) -> Iterator[Finding]:
    """Judges an ending and tells a turn, as marking and play do."""
    if not (judge := Judge(model)).downloads():
        with err.status("Judging an ending"):
            verdict = judge.check("The puppy found her way home, and everyone cheered.", "happy")
        if verdict.model_failed:
            raise ModelError(verdict.reason)
        yield Finding("ok", "judge", f"{model.name} answered: a happy ending was read as {verdict.mood}.")
    if not model.downloads():
        with err.status("Telling a turn"):
            dog = Card(id="dog", name="dog", emoji="🐕")
            told = Storyteller(model).tell(["Once upon a time a girl lived by the sea."], [dog])
        if told.source == "fallback":
            words = "It answered, but with no turn that passed the checks. Games may have many stock lines."
            yield Finding("note", "story", words)
        else:
            yield Finding("ok", "story", f"{model.name} told a turn.")


def _speech(model: Model) -> Finding:
    speech = open_speech_model(model, TerminalWatcher())
    if speech.source == "mock":
        return Finding("note", "speech", "mock: it makes up the words of a recording.")
    if missing := speech.downloads():
        name, size = missing[0].name, decimal(missing[0].size)
        return Finding("note", "speech", f"Talking needs {name}. Its first use downloads {size}.")
    with err.status("Loading the speech model"):
        speech.prepare()
    return Finding("ok", "speech", "The speech model loads. Voices stay on this machine.")


def _server(model: ServerModel) -> Iterator[Finding]:
    endpoint = model.endpoint
    where = f": stories and endings go to {host}" if (host := model.remote_host) else ", on this machine"
    yield Finding("note", "address", f"{endpoint.url}{where}.")
    yield Finding("note", "key", f"From {endpoint.key_variable}." if endpoint.key else "None is sent.")
    if endpoint.key and endpoint.url.startswith("http:") and not endpoint.is_loopback:
        yield Finding("note", "key", "It travels unencrypted. Use an https:// address if there is one.")


def _other_models(model: ServerModel) -> Iterator[Finding]:
    if (names := model.model_names()) and model.endpoint.model not in names:
        nearest = get_close_matches(model.endpoint.model, names, n=8, cutoff=0)
        more = f", and {len(names) - len(nearest)} more" if len(names) > len(nearest) else ""
        yield Finding("note", "models", f"The server has {', '.join(nearest)}{more}.")


def _local(model: Model) -> Iterator[Finding]:
    from narrator.models.local import load_runtime  # numpy is slow to import

    yield _memory()
    yield Finding("ok", "runtime", f"ONNX Runtime {load_runtime().__version__} loads.")
    needed = {download.name: download for download in [*model.downloads(), *Judge(model).downloads()]}
    if not needed:
        yield Finding("ok", "cache", f"The models are in {model_cache()}, and need no network.")
        return
    for name, each in needed.items():
        yield Finding(
            "todo", "model", f"{name} is not here yet. Its first use downloads {decimal(each.size)}."
        )
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        yield Finding("FIX", "network", "HF_HUB_OFFLINE forbids the download. Unset it once.", 1)
    yield (cache := _folder("cache", model_cache(), "NARRATOR_CACHE"))
    if cache.state == "ok":
        yield _disk(model_cache(), sum(each.disk_needed for each in needed.values()))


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


def _memory() -> Finding:
    import psutil

    memory = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # a container may have less
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    if memory >= MEMORY_NEEDED:
        return Finding("ok", "memory", decimal(memory))
    advice = "Close other programs, or use a smaller model or a server."
    return Finding("note", "memory", f"{decimal(memory)}, and the default model may need 5 GB. {advice}")
