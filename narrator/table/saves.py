"""Saves: JSON Lines, appended to as things happen, and the folder that holds them."""

import codecs
import json
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from narrator.errors import UserError
from narrator.files import write_whole
from narrator.settings import home
from narrator.table.entries import FORMAT, VERSION, SaveEntry, SaveHeader, SaveLine
from narrator.table.history import History
from narrator.table.plan import Plan
from narrator.table.transcript import Transcript
from rules import IllegalMove, SetupError

MAX_BYTES = 200_000_000

_ENTRY: TypeAdapter[SaveEntry] = TypeAdapter(SaveEntry)


class SaveInUseError(UserError):
    """Another window is playing this save."""


class Record:
    """A save that is open for writing. Only one process has it at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._length = 0
        """Of the whole lines. Whatever follows was cut short, and is written over."""
        self._gap = b""
        real = path.resolve()
        self._lock = FileLock(real.with_name(f".{real.name}.lock"), thread_local=False)
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise SaveInUseError(f"{path} is being played in another window. Close that one first.") from None
        except OSError as error:
            raise _cannot_save(path, error) from None

    @classmethod
    def create(cls, path: Path, header: SaveHeader) -> Self:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            if path.exists():
                raise UserError(f"{path} already exists. Resume it, or choose another name.") from None
            raise _cannot_save(path, error) from None
        record = None
        try:
            record = cls(path)
            record.append([header])
        except UserError:  # an empty save would stand in the way of `resume`
            if record:
                record.close()
            path.unlink()
            raise
        return record

    @classmethod
    def reopen(cls, path: Path) -> tuple[Self, History]:
        read_history(path)  # so that no lock file is left beside something that is not a save
        record = cls(path)
        data = _whole_lines(_read(path))
        record._length, record._gap = len(data), b"" if data.endswith(b"\n") else b"\n"
        return record, _replay(data, path)

    def append(self, lines: Iterable[SaveLine]) -> None:
        if not self._lock.is_locked:
            raise UserError("This game has been closed. Resume it to go on.")
        data = (
            self._gap + "".join(f"{line.model_dump_json(exclude_defaults=True)}\n" for line in lines).encode()
        )
        try:
            with self.path.open("r+b") as file:
                file.truncate(self._length)
                file.seek(self._length)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise _cannot_save(self.path, error) from None
        self._length, self._gap = self._length + len(data), b""

    def close(self) -> None:
        self._lock.release()


def read_history(path: Path) -> History:
    """Replay a save through the rules without touching it. Raises UserError."""
    return _replay(_whole_lines(_read(path)), path)


def is_save(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return FORMAT.encode() in file.read(100)


def write_output(path: Path, text: bytes | str) -> None:
    """Write a file whole or not at all, and never over a save. Raises UserError."""
    if is_save(path):
        raise UserError(f"{path} is a saved game, so it will not be written over. Choose another name.")
    write_whole(path, text)


def _cannot_save(path: Path, error: OSError) -> UserError:
    return UserError(f"The game cannot be saved in {path}: {error.strerror or error}.")


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(f"{path} is not a saved game." if path.exists() else f"There is no file {path}.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is not a saved game: it is over {MAX_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror or error}.") from None


def _whole_lines(data: bytes) -> bytes:
    """Without a last line that a crash cut short. A power cut can leave zero bytes in its place."""
    last = data[data.rfind(b"\n") + 1 :]
    if last == data or not last.startswith((b"{", b"\0")) or _parse(last) is not None:
        return data
    return data.removesuffix(last)


def _parse(line: bytes) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(line.decode())
    return None


def _replay(data: bytes, path: Path) -> History:
    # Only \n ends a line: splitlines() would also break at characters that a story can hold.
    lines = [
        (n, line) for n, line in enumerate(data.removeprefix(codecs.BOM_UTF8).split(b"\n"), 1) if line.strip()
    ]
    if not lines:
        raise UserError(f"{path} is empty, so there is no game in it.")
    number, first = lines[0]
    _check_format(first, path)
    try:
        history = History.begin(SaveHeader.model_validate_json(first))
        for number, line in lines[1:]:  # noqa: B007 - the number is for the message
            history = history.after(_ENTRY.validate_json(line))
    except ValidationError as error:
        problem = error.errors()[0]
        cause = "it cannot be read"
        if number == lines[0][0] and problem["loc"]:
            cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
    except (IllegalMove, SetupError) as error:
        cause = str(error).rstrip(".")
    else:
        return history
    raise UserError(f"{path} is damaged at line {number} ({cause}). It has not been changed.")


def _check_format(first: bytes, path: Path) -> None:
    header = _parse(first)
    if header is None and FORMAT.encode() in first:
        return
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise UserError(f"{path} is not a saved game, or its first line is damaged. It has not been changed.")
    version = header.get("version")
    if isinstance(version, int) and version > VERSION:
        raise UserError(
            f"{path} was saved by a newer Story Narrator (format {version}; this one reads {VERSION}). "
            "Update to open it. It has not been changed."
        )


@dataclass(frozen=True)
class SavedGame:
    path: Path
    saved: datetime
    plan: Plan
    model: str | None
    turns: int
    finished: bool
    """A series is finished when its last game is."""
    transcript: Transcript | None = None
    """None while the story is hidden."""


def saves_folder() -> Path:
    return home() / "saves"


def new_save_path(game: str) -> Path:
    return saves_folder() / f"{game}-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}.jsonl"


def save_paths() -> list[Path]:
    """The most recently played first. An empty file, which a crash can leave, holds no game."""
    paths = (path for path in saves_folder().glob("*.jsonl") if path.lstat().st_size)
    return sorted(paths, key=lambda path: path.lstat().st_mtime_ns, reverse=True)


def saved_game(path: Path) -> SavedGame:
    """A summary that gives away no hidden card or story. Raises UserError."""
    history = read_history(path)
    now, saved = history.now, datetime.fromtimestamp(path.stat().st_mtime)
    told = None if now.plan.game.hides_story and now.state.to_act else now.transcript()
    finished = now.waiting.kind == "over"
    return SavedGame(path, saved, now.plan, history.header.model, len(now.turns), finished, told)


def saved_games() -> Iterator[SavedGame]:
    """The saves that can be opened, most recently played first. Each is read only when asked for."""
    for path in save_paths():
        with suppress(UserError):
            yield saved_game(path)
