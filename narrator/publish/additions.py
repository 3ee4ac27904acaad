"""What a family adds to a storybook. It lies in a folder beside the save, which stays as it was told."""

import json
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final, Literal

from pydantic import BaseModel, ConfigDict, Field

from narrator.errors import UserError
from narrator.files import write_whole
from rules import Mood

VERSION: Final = 1
MAX_ENDINGS = 24
MAX_KEPT_BYTES = 50_000_000
"""Of one save's recordings."""

_INDEX = "additions.json"
_SIGNATURES = {
    "webm": (0, b"\x1a\x45\xdf\xa3"),
    "ogg": (0, b"OggS"),
    "mp4": (4, b"ftyp"),
    "wav": (8, b"WAVE"),
}
_changing = threading.Lock()


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Words(Stored):
    """A piece is known by its teller and its words, so that an undo cannot hand an addition to another."""

    game: int
    """Its number in the series."""
    seat: int = Field(ge=0)
    told: str

    @property
    def piece(self) -> tuple[int, int, str]:
        return self.game, self.seat, self.told


class OwnEnding(Words):
    card: Mood


class Tidied(Words):
    text: str


class Recording(Words):
    file: str = Field(pattern=r"^[0-9a-f]+\.(webm|ogg|mp4|wav)$")


class Additions(Stored):
    version: Literal[1] = VERSION
    keeps_recordings: bool = False
    endings: list[OwnEnding] = []
    tidied: list[Tidied] = []
    recordings: list[Recording] = []

    def text(self, words: Words) -> str:
        """As the book has it."""
        return next((each.text for each in self.tidied if each.piece == words.piece), words.told)


class BookFolder:
    """It exists only once something is added. Every method raises UserError."""

    def __init__(self, save: Path) -> None:
        self.path = save.with_name(f"{save.name.removesuffix('.jsonl')}.book")

    def read(self) -> Additions:
        index = self.path / _INDEX
        try:
            stored = json.loads(index.read_bytes())
            if isinstance(stored, dict) and stored.get("version", VERSION) > VERSION:
                raise UserError(f"{index} was made by a newer Story Narrator. Update to open it.")
            return Additions.model_validate(stored)
        except (FileNotFoundError, NotADirectoryError):
            return Additions()
        except (OSError, ValueError, TypeError):
            raise UserError(f"{index} cannot be read. Move it away to get the book as first told.") from None

    @contextmanager
    def _changed(self) -> Iterator[Additions]:
        with _changing:
            additions = self.read()
            yield additions
            with suppress(OSError):  # the write says why
                self.path.mkdir(mode=0o700, exist_ok=True)
            write_whole(self.path / _INDEX, additions.model_dump_json())

    def add_ending(self, ending: OwnEnding) -> None:
        with self._changed() as additions:
            others = [each for each in additions.endings if each.piece != ending.piece]
            if sum(each.game == ending.game for each in others) >= MAX_ENDINGS:
                raise UserError(f"A book has room for {MAX_ENDINGS} endings. Take one out first.")
            additions.endings = [*others, ending]

    def remove_ending(self, words: Words, *, in_story: bool) -> None:
        """With its tidying and its recording, unless the same words are also `in_story`."""
        with self._changed() as additions:
            additions.endings = [each for each in additions.endings if each.piece != words.piece]
            if in_story:
                return
            additions.tidied = [each for each in additions.tidied if each.piece != words.piece]
            self._drop(additions, [each for each in additions.recordings if each.piece == words.piece])

    def tidy(self, tidied: Tidied) -> None:
        with self._changed() as additions:
            additions.tidied = [each for each in additions.tidied if each.piece != tidied.piece]
            if tidied.text != tidied.told:
                additions.tidied.append(tidied)

    def keep_recordings(self) -> None:
        with self._changed() as additions:
            additions.keeps_recordings = True

    def delete_recordings(self) -> None:
        """And keep no more."""
        with self._changed() as additions:
            additions.keeps_recordings = False
            self._drop(additions, additions.recordings)

    def add_recording(self, words: Words, sound: bytes) -> None:
        form = next((form for form, (at, mark) in _SIGNATURES.items() if sound.startswith(mark, at)), None)
        with self._changed() as additions:
            if not additions.keeps_recordings:
                raise UserError("This game does not keep recordings.")
            if form is None:
                raise UserError("The recording is damaged, or is not one that a browser makes.")
            if len(sound) + sum(file.stat().st_size for file in self.path.iterdir()) > MAX_KEPT_BYTES:
                raise UserError(f"A game keeps {MAX_KEPT_BYTES // 10**6} MB of recordings at most.")
            recording = Recording(**words.model_dump(), file=f"{secrets.token_hex(6)}.{form}")
            write_whole(self.path / recording.file, sound)
            self._drop(additions, [each for each in additions.recordings if each.piece == words.piece])
            additions.recordings.append(recording)

    def sound(self, recording: Recording) -> bytes | None:
        """None if somebody has deleted the file."""
        with suppress(OSError):
            return (self.path / recording.file).read_bytes()
        return None

    def delete(self) -> None:
        with _changing, _deleting(self.path):
            shutil.rmtree(self.path)

    def _drop(self, additions: Additions, recordings: list[Recording]) -> None:
        for recording in recordings:
            with _deleting(self.path / recording.file):
                (self.path / recording.file).unlink()
        additions.recordings = [each for each in additions.recordings if each not in recordings]


@contextmanager
def _deleting(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        pass
    except OSError as error:
        raise UserError(f"{path} cannot be deleted: {error.strerror}.") from None
