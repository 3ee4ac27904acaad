"""Fetching a model once and converting it, safely through interruptions and second starts."""

import hashlib
import logging
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from narrator.errors import ModelError, NarratorError
from narrator.models.base import Download, Watcher
from narrator.settings import model_cache

Convert = Callable[[Path, Path, Callable[[float], None]], None]
"""Takes the source folder, an empty target folder, and a function to call with the fraction done."""

OFFER_MOCK = "To go on without it, add --model mock: a labelled stand-in that needs no download."


def is_converted(name: str) -> bool:
    return (model_cache() / name).is_dir()


def converted(
    name: str, repo: str, revision: str, files: Sequence[str], size: int, convert: Convert, watcher: Watcher
) -> Path:
    """The cache folder `name`, made from `files` of a Hugging Face repository unless it is there already."""
    download = Download(name=repo, size=size)
    if is_converted(name):
        return model_cache() / name
    source = _hub_snapshot(repo, revision, files)
    if source is None and not watcher.agree(download):
        raise ModelError(f"{repo} was not downloaded, as you chose. {OFFER_MOCK}")
    parts = model_cache() / f"{name}.download"
    with _making(name) as needed:
        if needed:
            if source is None:
                _fetch(download, revision, files, parts, watcher)
            try:
                _convert(name, source or parts, convert, download, watcher)
            except ModelError:
                shutil.rmtree(parts, ignore_errors=True)  # unreadable, so start afresh next time
                raise
        shutil.rmtree(parts, ignore_errors=True)
    return model_cache() / name


def converted_folder(name: str, source: Path, convert: Convert, watcher: Watcher) -> Path:
    """The cache folder `name`, made from a model that is already on this machine."""
    if not is_converted(name):
        with _making(name) as needed:
            if needed:
                _convert(name, source, convert, Download(name=source.name, size=0), watcher)
    return model_cache() / name


@contextmanager
def hub(repo: str) -> Iterator[None]:
    """Talk to Hugging Face quietly, and turn a failure into one message."""
    from huggingface_hub import constants, errors, utils

    constants.HF_HUB_DISABLE_TELEMETRY = True
    utils.logging.set_verbosity(logging.ERROR)
    try:
        yield
    except NarratorError:
        raise
    except Exception as error:  # its HTTP client's errors and its own share no base
        if isinstance(error, errors.OfflineModeIsEnabled):
            why = "HF_HUB_OFFLINE is set"
        elif isinstance(error, errors.HfHubHTTPError):
            why = (
                f"huggingface.co answered {error.response.status_code}; check the model's name, or try later"
            )
        elif isinstance(error, OSError) and error.strerror:
            why = f"{error.strerror.lower()}"
        else:
            why = "huggingface.co could not be reached; check the internet connection and try again"
        raise ModelError(f"{repo} could not be downloaded: {why}. {OFFER_MOCK}") from error


@contextmanager
def _making(name: str) -> Iterator[bool]:
    """Wait for any other process that is making this model, then say whether it is still needed."""
    try:
        model_cache().mkdir(parents=True, exist_ok=True)
        with FileLock(model_cache() / f"{name}.lock"):
            yield not is_converted(name)
    except OSError as error:
        raise ModelError(
            f"The model could not be stored in {model_cache()}: {error.strerror or error}. "
            f"Set NARRATOR_CACHE to use another folder. {OFFER_MOCK}"
        ) from error


def _convert(name: str, source: Path, convert: Convert, download: Download, watcher: Watcher) -> None:
    # Only a finished folder ever has the real name.
    unfinished = model_cache() / f"{name}.unfinished"
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    try:
        watcher.progress(download, "convert", 0.0)
        convert(
            source, unfinished, lambda fraction: watcher.progress(download, "convert", min(fraction, 0.99))
        )
        unfinished.rename(model_cache() / name)
    except (NarratorError, OSError):
        raise
    except Exception as error:
        raise ModelError(
            f"The files of {download.name} could not be read ({error!r}). {OFFER_MOCK}"
        ) from error
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    watcher.progress(download, "convert", 1.0)


def _hub_snapshot(repo: str, revision: str, files: Sequence[str]) -> Path | None:
    """The same files in Hugging Face's own cache, if another program has fetched them."""
    with hub(repo):
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(repo, file, revision=revision) for file in files]
    if not all(isinstance(path, str) for path in found):
        return None
    return Path(str(found[0])).parents[files[0].count("/")]


def _fetch(download: Download, revision: str, files: Sequence[str], parts: Path, watcher: Watcher) -> None:
    def stored() -> int:
        return sum(path.stat().st_size for path in parts.rglob("*") if path.is_file())

    parts.mkdir(exist_ok=True)
    needed = download.size * 1.7 - stored()  # the download and its converted copy
    if shutil.disk_usage(parts).free < needed:
        raise ModelError(
            f"{download.name} needs {needed / 1e9:.1f} GB free in {model_cache()}. "
            f"Free some space, or set NARRATOR_CACHE to another folder. {OFFER_MOCK}"
        )
    done = stored()

    def advance(count: int) -> None:
        nonlocal done
        done += count
        watcher.progress(download, "download", min(done / max(download.size, 1), 0.99))

    for file in files:
        if not (parts / file).exists():
            with hub(download.name):
                _fetch_file(download.name, revision, file, parts / file, advance)
    watcher.progress(download, "download", 1.0)


def _fetch_file(repo: str, revision: str, file: str, target: Path, advance: Callable[[int], None]) -> None:
    """Not `hf_hub_download`, which starts an interrupted file again from its first byte."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
    from tqdm import tqdm

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            advance(int(n or 0))

    url = hf_hub_url(repo, file, revision=revision)
    expected = get_hf_file_metadata(url)
    part = target.with_name(f"{target.name}.part")
    part.parent.mkdir(parents=True, exist_ok=True)
    with part.open("ab") as out:
        if out.tell() > (expected.size or 0):
            out.truncate(0)
            out.seek(0)
        http_get(
            url,
            out,
            resume_size=out.tell(),
            expected_size=expected.size,
            headers=build_hf_headers(),
            tqdm_class=Counter,
        )
    if re.fullmatch(r"[0-9a-f]{64}", expected.etag or ""):  # a large file's tag is its SHA-256
        with part.open("rb") as written:
            intact = hashlib.file_digest(written, "sha256").hexdigest() == expected.etag
        if not intact:
            part.unlink()
            raise ModelError(f"{file} of {repo} arrived damaged. Run the command again to fetch it afresh.")
    part.replace(target)
