"""The word lists that a user has kept: a folder each, with the list and the pictures that it names."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from narrator.errors import UserError
from narrator.settings import home

_LISTS = ("", ".txt", ".md", ".csv", ".tsv", ".toml", ".json", ".docx", ".xlsx", ".xls", ".ods")
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")


def is_word_list(path: Path) -> bool:
    return path.suffix.lower() in _LISTS and not path.name.startswith(".")


def kept_lists() -> dict[str, Path]:
    """By key, the oldest first."""
    paths = [path for path in (home() / "decks").glob("own-*/*") if is_word_list(path)]
    return {path.parent.name: path for path in sorted(paths, key=lambda path: (path.stat().st_mtime, path))}


@contextmanager
def laid_out(files: Mapping[str, bytes]) -> Iterator[Path]:
    """The list among these files, in a folder with the others until the block ends. Names hold no folders."""
    lists = [name for name in files if Path(name).suffix.lower() not in _IMAGES]
    if len(lists) != 1 or not is_word_list(Path(lists[0])):
        raise UserError(
            "Choose one word list (text, Word or a spreadsheet), along with any pictures that it names."
        )
    root = home() / "decks"
    root.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]
    with tempfile.TemporaryDirectory(dir=root, prefix=".") as scratch:
        folder = Path(scratch) / f"own-{digest}"
        folder.mkdir()
        for name, data in files.items():
            (folder / name).write_bytes(data)
        yield folder / lists[0]


def keep(path: Path) -> Path:
    """Moves a list from `laid_out` to the shelf. Its key is its folder's name."""
    kept = home() / "decks" / path.parent.name
    try:
        path.parent.rename(kept)
    except OSError:
        if not kept.exists():  # or else the same files were kept before
            raise
    return kept / path.name


def discard(path: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(path.parent)
