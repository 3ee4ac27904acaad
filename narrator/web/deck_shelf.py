"""The decks to choose from: the themed ones that ship, and those that users have added."""

import hashlib
import shutil
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from narrator.decks import load_deck
from narrator.errors import UserError
from narrator.settings import home
from narrator.web.failures import MissingError
from narrator.web.uploads import unpack
from rules import Deck

_LISTS = (".txt", ".csv", ".tsv", ".toml")
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
# A wheel carries the themed decks inside the package, and a checkout has them among the examples.
_THEMED = (Path(__file__).with_name("themed"), Path(__file__).parents[2] / "examples" / "decks")


def _is_list(path: Path) -> bool:
    return path.suffix.lower() in _LISTS


class DeckShelf:
    def __init__(self) -> None:
        self._root = home() / "decks"
        self._lock = threading.Lock()

    def files(self) -> dict[str, Path]:
        """By the key that a page knows each by. Users' own begin with "own-"."""
        themed = next((folder for folder in _THEMED if folder.is_dir()), None)
        found = {path.stem: path for path in sorted(themed.iterdir()) if _is_list(path)} if themed else {}
        return found | {
            path.parent.name: path for path in sorted(self._root.glob("own-*/*")) if _is_list(path)
        }

    def load(self, key: str, game: str, players: int | None = None) -> Deck | None:
        """None for the empty key, which is the game's own deck."""
        if not key:
            return None
        if key not in self.files():
            raise MissingError("That deck is not here any more. Add its file again.")
        return load_deck(self.files()[key], game, players)

    def add(self, files: dict[str, bytes], game: str, players: int | None) -> str:
        """A word list and the pictures that it names. Kept only if `game` can be played with it."""
        lists = [name for name in files if Path(name).suffix.lower() not in _IMAGES]
        if len(lists) != 1 or not _is_list(Path(lists[0])):
            raise UserError(
                "Choose one word list (.txt, .csv, .tsv or .toml), along with any pictures that it names."
            )
        key = f"own-{hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]}"
        self._root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._root, prefix=".") as scratch:
            folder = Path(scratch) / key
            unpack(files, folder)
            load_deck(folder / lists[0], game, players)
            with self._lock:
                if not (self._root / key).exists():
                    folder.rename(self._root / key)
        return key

    def delete(self, key: str) -> None:
        path = self.files().get(key)
        if path is None or path.parent.parent != self._root:
            raise MissingError("That is not one of your own decks.")
        with suppress(FileNotFoundError):
            shutil.rmtree(path.parent)
