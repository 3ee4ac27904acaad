"""A folder of stories that can be filled a bit at a time, whatever interrupts it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from narrator.errors import UserError
from narrator.table import fresh_seed, write_output

SETTINGS = ".narrator-batch"
"""Hidden and with no suffix, so that `*.json` finds only stories."""

_VERSION = 2
"""Version 2 adds the opening, and a checksum of the deck that new card fields leave as it is."""


class StoryFolder:
    """A story's file either is whole or is not there, so the files themselves say what is left to do."""

    def __init__(self, path: Path, game: str, suffix: str) -> None:
        if path.exists() and not path.is_dir():
            raise UserError(f"{path} is a file. --out needs a folder, which gets a file for each story.")
        path.mkdir(parents=True, exist_ok=True)
        self.path, self._game, self._suffix = path, game, suffix
        self._lock = FileLock(path / f"{SETTINGS}.lock")

    def __enter__(self) -> Self:
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise UserError(f"Another `narrator story` is writing to {self.path}.") from None
        return self

    def __exit__(self, *error: object) -> None:
        self._lock.release()

    def claim(self, settings: Mapping[str, Any], seed: int | None) -> int:
        """Refuse a folder of other stories. Gives the first seed, which a second run need not repeat."""
        wanted = {"version": _VERSION, **settings, "seed": seed}
        found = self._earlier_settings()
        if found is None:
            wanted["seed"] = seed = fresh_seed() if seed is None else seed
            write_output(self.path / SETTINGS, json.dumps(wanted, indent=1) + "\n")
            return seed
        if seed is None:
            wanted["seed"] = found["seed"]
        if outdated := found.get("version") == 1:
            # Its checksum cannot be worked out again, so for this once the deck is known by its name.
            same_deck = (
                str(found.get("deck")).rpartition(" ")[0] == str(wanted.get("deck")).rpartition(" ")[0]
            )
            found |= {"version": _VERSION, "deck": (wanted if same_deck else found).get("deck")}
        if changed := [
            f"{name} {found.get(name)}, not {value}"
            for name, value in wanted.items()
            if found.get(name) != value
        ]:
            raise UserError(
                f"The stories in {self.path} were made with other settings ({'; '.join(changed)}). "
                "Use those again, or choose another folder."
            )
        if outdated:
            write_output(self.path / SETTINGS, json.dumps(wanted, indent=1) + "\n")
        return int(found["seed"])

    def _earlier_settings(self) -> dict[str, Any] | None:
        has_stories = any(self.path.glob("*-[0-9][0-9][0-9][0-9][0-9][0-9]*.*"))
        if not has_stories:
            return None
        try:
            found = json.loads((self.path / SETTINGS).read_text(encoding="utf-8"))
        except FileNotFoundError:
            if not any(self.path.glob(f"{self._game}-[0-9]*{self._suffix}")):
                return None
            found = None
        except ValueError:
            found = None
        if not isinstance(found, dict) or not isinstance(found.get("seed"), int):
            raise UserError(
                f"{self.path} has stories in it, but its {SETTINGS} file is missing or damaged, "
                "so there is no telling how they were made. Choose another folder."
            )
        return found

    def has(self, seed: int) -> bool:
        return self._file(seed).exists()

    def add(self, seed: int, story: str) -> None:
        write_output(self._file(seed), story)

    def _file(self, seed: int) -> Path:
        return self.path / f"{self._game}-{seed:06}{self._suffix}"
