"""Downloading a model once and converting it, safely through interruptions and second starts."""

import hashlib
import logging
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from time import sleep
from typing import Any, NamedTuple

from filelock import FileLock

from narrator.errors import UNTRUSTED_CERTIFICATE, ModelError, NarratorError
from narrator.models.base import Download, Watcher
from narrator.settings import model_cache
from narrator.text import one_line

Convert = Callable[[Path, Path, Callable[[float], None]], None]
"""Takes the source folder, an empty target folder, and a function to call with the fraction done."""

_OFFER_MOCK = "To go on without it, add --model mock: a labelled stand-in that needs no download."
_ALLOW = "ask for huggingface.co and hf.co to be allowed, or use another network"


class InterceptedError(Exception):
    """Something other than the Hub answered."""


class HubFile(NamedTuple):
    size: int
    sha256: str | None

    def matches(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        with path.open("rb") as file:
            return self.sha256 in (None, hashlib.file_digest(file, "sha256").hexdigest())


@dataclass(frozen=True)
class HubModel:
    """The files of one revision on Hugging Face. Nothing that fails its size or checksum is kept."""

    repo: str
    revision: str
    files: Mapping[str, HubFile]
    version: int
    """Raise it when the converted form changes. Every user then downloads the model again."""
    pinned: bool = True

    @property
    def download(self) -> Download:
        return Download(name=self.repo, size=sum(file.size for file in self.files.values()))

    @property
    def path(self) -> Path:
        revision = self.revision[:8] if self.pinned else "hub"
        return model_cache() / f"{self.repo.replace('/', '--')}-{revision}-v{self.version}"

    def downloads(self) -> list[Download]:
        return [] if self.path.is_dir() else [self.download]

    def folder(self, watcher: Watcher, convert: Convert) -> Path:
        """The converted model, downloaded first if need be. Raises ModelError."""
        if self.path.is_dir():
            return self.path
        source, parts = self._in_hub_cache(), Path(f"{self.path}.download")
        if source is None and not watcher.agree(self.download):
            raise ModelError(f"{self.repo} was not downloaded, as you chose. {_OFFER_MOCK}")
        with making(self.path) as needed:
            if needed:
                convert_into(
                    self.path, source or self._fetch(parts, watcher), convert, self.download, watcher
                )
            shutil.rmtree(parts, ignore_errors=True)
        return self.path

    def _in_hub_cache(self) -> Path | None:
        """The same files in Hugging Face's own cache, if another program has fetched them."""
        with hub_errors(self.repo):
            from huggingface_hub import try_to_load_from_cache

            for name, file in self.files.items():
                found = try_to_load_from_cache(self.repo, name, revision=self.revision)
                if not (isinstance(found, str) and file.matches(Path(found))):
                    return None
        return Path(str(found)).parents[name.count("/")]

    def _fetch(self, parts: Path, watcher: Watcher) -> Path:
        download = self.download
        done = sum(path.stat().st_size for path in parts.rglob("*") if path.is_file())
        needed = download.disk_needed - done
        if shutil.disk_usage(model_cache()).free < needed:
            raise ModelError(
                f"{self.repo} needs {needed / 1e9:.1f} GB free in {model_cache()}. "
                f"Free some space, or set NARRATOR_CACHE to another folder. {_OFFER_MOCK}"
            )

        def advance(count: int) -> None:
            nonlocal done
            done += count
            watcher.progress(download, "download", min(done / download.size, 0.99))

        for name, file in self.files.items():
            if not file.matches(parts / name):
                (parts / name).unlink(missing_ok=True)
                part = parts / f"{name}.part"
                part.parent.mkdir(parents=True, exist_ok=True)
                with hub_errors(self.repo):
                    self._fetch_file(name, part, advance)
                _rename(part, parts / name)
        watcher.progress(download, "download", 1.0)
        return parts

    def _fetch_file(self, name: str, part: Path, advance: Callable[[int], None]) -> None:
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

        file, url = self.files[name], hf_hub_url(self.repo, name, revision=self.revision)
        # Asked first, so that a sign-in page does not overwrite the gigabytes that have come so far.
        if get_hf_file_metadata(url).size != file.size:
            raise InterceptedError
        with part.open("ab") as out:
            try:
                if (start := out.tell()) < file.size:
                    http_get(url, out, resume_size=start, headers=build_hf_headers(), tqdm_class=Counter)
            except OSError as error:
                if "Consistency check" not in str(error):  # a wrong size, which the next check finds too
                    raise
        if not file.matches(part):
            with part.open("rb") as written:
                is_page = re.match(rb"\W*<[!?a-zA-Z]{2}", written.read(200))
            part.unlink()
            if is_page:
                raise InterceptedError
            raise ModelError(f"{name} of {self.repo} arrived damaged. Try again to download it afresh.")


@contextmanager
def hub_errors(repo: str) -> Iterator[None]:
    """Talk to Hugging Face quietly, and turn a failure into one message."""
    from huggingface_hub import constants, utils

    constants.HF_HUB_DISABLE_TELEMETRY = True
    utils.logging.set_verbosity(logging.ERROR)
    try:
        yield
    except NarratorError:
        raise
    except Exception as error:  # its HTTP client's errors and its own share no base
        raise ModelError(f"{repo} could not be downloaded. {_cause(error)} {_OFFER_MOCK}") from error


def _cause(error: BaseException) -> str:
    import httpx2
    from huggingface_hub import errors

    match error:
        case errors.OfflineModeIsEnabled():
            return "HF_HUB_OFFLINE is set."
        case InterceptedError() | errors.FileMetadataError():
            return (
                "The network sent something else in its place, such as a web filter's sign-in page. "
                f"Sign in with a browser and try again, or {_ALLOW}."
            )
        case errors.GatedRepoError():
            return "Its makers limit who may have it: accept their terms on huggingface.co, and set HF_TOKEN."
        case errors.RepositoryNotFoundError() if "x-error-code" in error.response.headers:
            return "Hugging Face has no public model of that name. Check the name."
        case errors.HfHubHTTPError():
            status, said = error.response.status_code, error.response.headers.get("x-error-message")
            if status in (403, 407, 451, 511) and not said:
                return f"A web filter or proxy seems to block it (status {status}): {_ALLOW}."
            advice = "Try later." if status == 429 or status >= 500 else "Check the name, and any HF_TOKEN."
            return f"Hugging Face answered {status}{f' ({one_line(said)[:200]})' if said else ''}. {advice}"
        case httpx2.ProxyError():
            return f"The proxy refused ({one_line(str(error))[:200]}): check HTTPS_PROXY, or {_ALLOW}."
        case httpx2.TransportError() if "certificate" in str(error).lower():
            return UNTRUSTED_CERTIFICATE
        case httpx2.ConnectError() | httpx2.ConnectTimeout():
            return "Hugging Face could not be reached. Check the internet connection and try again."
        case httpx2.TransportError():
            return "The connection broke or stalled. Try again: it goes on from where it stopped."
        case OSError() if error.strerror:
            return f"{error.strerror}{f': {error.filename}' if error.filename else ''}."
    return _cause(error.__cause__) if error.__cause__ else f"{one_line(repr(error))[:200]}."


@contextmanager
def making(folder: Path) -> Iterator[bool]:
    """Wait for any other process that is making this model, then say whether it is still needed."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            yield not folder.is_dir()
    except OSError as error:
        raise ModelError(
            f"The model could not be stored in {folder.parent}: {error.strerror or error}. "
            f"Try again, or set NARRATOR_CACHE to use another folder. {_OFFER_MOCK}"
        ) from error


def convert_into(folder: Path, source: Path, convert: Convert, download: Download, watcher: Watcher) -> None:
    # Only a finished folder ever has the real name.
    unfinished = Path(f"{folder}.unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    try:
        watcher.progress(download, "convert", 0.0)
        convert(source, unfinished, lambda done: watcher.progress(download, "convert", min(done, 0.99)))
        _rename(unfinished, folder)
    except (NarratorError, OSError):
        raise
    except MemoryError as error:
        raise ModelError(f"Memory ran out while preparing {download.name}. Close other programs.") from error
    except Exception as error:
        raise ModelError(
            f"The files of {download.name} could not be read ({error!r}). {_OFFER_MOCK}"
        ) from error
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    watcher.progress(download, "convert", 1.0)


def _rename(old: Path, new: Path) -> None:
    """On Windows a virus scanner holds a new file open while it reads it, and a large one takes a while."""
    for seconds in (0.1, 0.5, 1, 2, 4, 8, 15, 30):
        with suppress(PermissionError):
            old.replace(new)
            return
        sleep(seconds)
    old.replace(new)
