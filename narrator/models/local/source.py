"""Where a local language model comes from: a pinned default, a Hugging Face name or a folder."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from narrator.errors import UserError
from narrator.models.base import Download, Watcher
from narrator.models.local import fetch
from narrator.models.local.layout import SUPPORTED
from narrator.settings import model_cache

DEFAULT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_FORMAT = 1  # part of each cache folder's name: raise it when the converted graph changes
_SMALL_FILES = ("config.json", "tokenizer.json")


@dataclass(frozen=True)
class _Release:
    revision: str
    size: int
    weights: tuple[str, ...] = ("model.safetensors",)


_PINNED = {
    DEFAULT: _Release("31b70e2e869a7173562077fd711b654946d38674", 3_424_883_416),
    "HuggingFaceTB/SmolLM2-135M-Instruct": _Release("12fd25f77366fa6b3b4b768ec3050bf629380bac", 271_165_969),
}


class HubSource:
    def __init__(self, repo: str) -> None:
        self._repo = repo
        self._release = _PINNED.get(repo)
        # Any other model stays at the revision first fetched, and needs no network after that.
        self._name = (
            f"{repo.replace('/', '--')}-{self._release.revision[:8] if self._release else 'hub'}-v{_FORMAT}"
        )

    def downloads(self) -> list[Download]:
        return (
            [] if fetch.is_converted(self._name) else [Download(name=self._repo, size=self._look_up().size)]
        )

    def folder(self, watcher: Watcher) -> Path:
        if fetch.is_converted(self._name):
            return model_cache() / self._name
        from narrator.models.local.convert import convert

        release = self._look_up()
        files = (*_SMALL_FILES, *release.weights)
        return fetch.converted(
            self._name, self._repo, release.revision, files, release.size, convert, watcher
        )

    def _look_up(self) -> _Release:
        if self._release is None:
            with fetch.hub(self._repo):
                from huggingface_hub import file_exists, get_hf_file_metadata, hf_hub_download, hf_hub_url

                from narrator.models.local.layout import Layout

                revision = get_hf_file_metadata(hf_hub_url(self._repo, "config.json")).commit_hash or "main"
                # Refuse a model that cannot run before fetching gigabytes of it.
                Layout.read(Path(str(hf_hub_download(self._repo, "config.json", revision=revision))))
                weights: tuple[str, ...] = ("model.safetensors",)
                if not file_exists(self._repo, weights[0], revision=revision):
                    index = hf_hub_download(self._repo, "model.safetensors.index.json", revision=revision)
                    shards = json.loads(Path(str(index)).read_bytes())["weight_map"].values()
                    weights = tuple(sorted({Path(shard).name for shard in shards}))
                urls = [hf_hub_url(self._repo, file, revision=revision) for file in (*_SMALL_FILES, *weights)]
                self._release = _Release(
                    revision, sum(get_hf_file_metadata(u).size or 0 for u in urls), weights
                )
        return self._release


class FolderSource:
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        weights = sorted(path.glob("*.safetensors"))
        missing = [name for name in _SMALL_FILES if not (path / name).is_file()]
        if missing or not weights:
            raise UserError(f"{path} has no {missing[0] if missing else '.safetensors file'}: {SUPPORTED}.")
        stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in weights]
        self._name = f"folder-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]}-v{_FORMAT}"

    def downloads(self) -> list[Download]:
        return []

    def folder(self, watcher: Watcher) -> Path:
        from narrator.models.local.convert import convert

        return fetch.converted_folder(self._name, self._path, convert, watcher)


def find_source(name: str) -> HubSource | FolderSource:
    if Path(name).expanduser().is_dir():
        return FolderSource(Path(name).expanduser())
    if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII):
        return HubSource(name)
    raise UserError(f"{name!r} is neither a folder nor a Hugging Face name such as {DEFAULT}.")
