"""The decks to choose from: the themed ones that ship, and those that users have added."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

from narrator.decks import discard, is_word_list, keep, kept_lists, laid_out, load_deck, load_words
from narrator.errors import UserError
from narrator.web.failures import MissingError
from rules import Deck

# A wheel carries the themed decks inside the package, and a checkout has them among the examples.
_THEMED = (Path(__file__).with_name("themed"), Path(__file__).parents[2] / "examples" / "decks")


def _name_of(path: Path) -> str:
    return path.stem.replace("-", " ").replace("_", " ")


@lru_cache(maxsize=256)
def _described(path: Path) -> tuple[str, str]:
    """A kept list's title and first words. Its folder is named after its contents, so it never changes."""
    try:
        listed = load_words(path)
    except UserError:
        return _name_of(path), ""  # playing it will say why
    return listed.title, ", ".join(word.name for word in listed.words[:3]) + "…"


class DeckShelf:
    def files(self) -> dict[str, Path]:
        """By the key that a page knows each by. Users' own begin with "own-"."""
        themed = next((sorted(folder.iterdir()) for folder in _THEMED if folder.is_dir()), [])
        return {path.stem: path for path in themed if is_word_list(path)} | kept_lists()

    def menu(self) -> list[dict[str, object]]:
        """No two have the same name."""
        seen: Counter[str] = Counter()
        decks: list[dict[str, object]] = []
        for key, path in self.files().items():
            own = key.startswith("own-")
            name, words = _described(path) if own else (_name_of(path), "")
            seen[name.casefold()] += 1
            number = seen[name.casefold()]
            name = f"{name} ({number})" if number > 1 else name
            decks.append({"id": key, "name": name, "own": own, "words": words})
        return decks

    def load(self, key: str, game: str, players: int | None = None) -> Deck | None:
        """None for the empty key, which is the game's own deck."""
        if not key:
            return None
        if key not in self.files():
            raise MissingError("That deck is not here any more. Add its file again.")
        return load_deck(self.files()[key], game, players)

    def read(self, files: dict[str, bytes]) -> dict[str, object]:
        """What a word list holds, for correction. Nothing is kept."""
        with laid_out(files) as path:
            listed = load_words(path)
        return {"deck": listed.to_json(), "notes": listed.notes}

    def add(self, files: dict[str, bytes], game: str, players: int | None) -> str:
        """A word list and the pictures that it names. Kept only if `game` can be played with it."""
        with laid_out(files) as path:
            load_deck(path, game, players)
            return keep(path).parent.name

    def delete(self, key: str) -> None:
        if key not in (kept := kept_lists()):
            raise MissingError("That is not one of your own decks.")
        discard(kept[key])
