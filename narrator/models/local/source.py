"""Where a local language model comes from: a pinned default, a Hugging Face name or a folder."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from narrator.errors import UserError
from narrator.models.base import Download, Watcher
from narrator.models.local.download import (
    HubFile,
    HubModel,
    InterceptedError,
    convert_into,
    hub_errors,
    making,
)
from narrator.models.local.layout import SUPPORTED, Layout
from narrator.settings import model_cache

DEFAULT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_VERSION = 1
_SMALL_FILES = ("config.json", "tokenizer.json")
_TOKENIZER = HubFile(2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c")
# fmt: off
_PINNED = [
    HubModel(DEFAULT, "31b70e2e869a7173562077fd711b654946d38674", {
        "config.json": HubFile(908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
        "tokenizer.json": _TOKENIZER,
        "model.safetensors":
            HubFile(3_422_777_952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"),
    }, _VERSION),
    HubModel("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac", {
        "config.json": HubFile(861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
        "tokenizer.json": _TOKENIZER,
        "model.safetensors":
            HubFile(269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
    }, _VERSION),
]
# fmt: on


def _convert(source: Path, target: Path, progress: Callable[[float], None]) -> None:
    from narrator.models.local.convert import convert  # onnx is slow to import

    convert(source, target, progress)


class HubSource:
    def __init__(self, repo: str) -> None:
        # Any other model stays at the revision first fetched, and needs no network after that.
        unpinned = HubModel(repo, "main", {}, _VERSION, pinned=False)
        self._model = next((model for model in _PINNED if model.repo == repo), unpinned)

    def downloads(self) -> list[Download]:
        return self._looked_up().downloads()

    def folder(self, watcher: Watcher) -> Path:
        return self._looked_up().folder(watcher, _convert)

    def _looked_up(self) -> HubModel:
        if not self._model.files and not self._model.path.is_dir():
            with hub_errors(self._model.repo):
                self._model = _look_up(self._model)
        return self._model


def _look_up(model: HubModel) -> HubModel:
    from huggingface_hub import file_exists, get_hf_file_metadata, hf_hub_download, hf_hub_url

    revision = get_hf_file_metadata(hf_hub_url(model.repo, "config.json")).commit_hash
    if not revision:
        raise InterceptedError
    # Refuse a model that cannot run before fetching gigabytes of it.
    Layout.read(Path(hf_hub_download(model.repo, "config.json", revision=revision)))
    weights = ["model.safetensors"]
    if not file_exists(model.repo, weights[0], revision=revision):
        index = Path(hf_hub_download(model.repo, "model.safetensors.index.json", revision=revision))
        weights = sorted(
            {Path(shard).name for shard in json.loads(index.read_bytes())["weight_map"].values()}
        )
    files = {}
    for name in (*_SMALL_FILES, *weights):
        facts = get_hf_file_metadata(hf_hub_url(model.repo, name, revision=revision))
        # Only a large file's tag is its SHA-256.
        files[name] = HubFile(facts.size or 0, facts.etag if len(facts.etag or "") == 64 else None)
    return replace(model, revision=revision, files=files)


class FolderSource:
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        weights = sorted(path.glob("*.safetensors"))
        missing = [name for name in _SMALL_FILES if not (path / name).is_file()]
        if missing or not weights:
            raise UserError(f"{path} has no {missing[0] if missing else '.safetensors file'}: {SUPPORTED}.")
        stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in weights]
        self._name = f"folder-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]}-v{_VERSION}"

    def downloads(self) -> list[Download]:
        return []

    def folder(self, watcher: Watcher) -> Path:
        folder = model_cache() / self._name
        if not folder.is_dir():
            with making(folder) as needed:
                if needed:
                    convert_into(
                        folder, self._path, _convert, Download(name=self._path.name, size=0), watcher
                    )
        return folder


def find_source(name: str) -> HubSource | FolderSource:
    if Path(name).expanduser().is_dir():
        return FolderSource(Path(name).expanduser())
    if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII):
        return HubSource(name)
    raise UserError(f"{name!r} is neither a folder nor a Hugging Face name such as {DEFAULT}.")
