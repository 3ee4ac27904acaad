"""Verdicts already reached, kept on disk so that no ending is judged twice."""

import hashlib
import json
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from narrator.classroom.sheet import Row, Sheet
from narrator.errors import UserError
from narrator.judging.verdict import Verdict
from narrator.settings import home

VERSION = 1
KEEP_DAYS = 30


def memory_file() -> Path:
    # The version is in the name, so that an older and a newer program never share a file.
    return home() / "marks" / f"verdicts-v{VERSION}.sqlite"


class Remembered(BaseModel):
    verdict: Verdict
    private_look: bool


class Memory:
    """Holds no names, and of the writing only what a reason quotes. Marking goes on if it cannot be used."""

    def __init__(self, judge: str) -> None:
        self._judge = judge
        try:
            self._database = _open_or_replace(memory_file())
        except (OSError, sqlite3.Error):
            self._database = _connect(":memory:")

    def recall(self, row: Row) -> Remembered | None:
        with suppress(sqlite3.Error, ValidationError):
            query = "SELECT verdict FROM verdicts WHERE writing = ? AND judge = ?"
            found = self._database.execute(query, [_key(row), self._judge]).fetchone()
            return Remembered.model_validate_json(found[0]) if found else None
        return None

    def keep(self, row: Row, known: Remembered) -> None:
        with suppress(sqlite3.Error):
            values = [_key(row), self._judge, known.model_dump_json(), time.time()]
            self._database.execute("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", values)

    def close(self) -> None:
        self._database.close()


def forget(sheet: Sheet) -> int:
    """Delete what is remembered of a sheet's endings, whichever model judged them. Returns how many."""
    if not memory_file().exists():
        return 0
    try:
        with closing(_open_or_replace(memory_file())) as database:
            keys = ([_key(row)] for row in sheet.rows)
            return database.executemany("DELETE FROM verdicts WHERE writing = ?", keys).rowcount
    except sqlite3.Error as error:
        raise UserError(f"Cannot change {memory_file()}: {error}. You can delete the file itself.") from error


def _key(row: Row) -> str:
    return hashlib.sha256(json.dumps([row.card, row.story, row.text]).encode()).hexdigest()


def _open_or_replace(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        return _connect(path)
    except sqlite3.OperationalError:  # busy or read-only, but sound
        raise
    except sqlite3.DatabaseError:  # damaged; all of it can be worked out again
        path.unlink()
        return _connect(path)


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    try:
        # Each row is committed at once, which survives a killed process without waiting for the disk.
        database.execute("PRAGMA synchronous = OFF")
        database.execute("PRAGMA secure_delete = ON")
        database.execute(
            "CREATE TABLE IF NOT EXISTS verdicts "
            "(writing TEXT, judge TEXT, verdict TEXT, time REAL, PRIMARY KEY (writing, judge))"
        )
        database.execute("DELETE FROM verdicts WHERE time < ?", [time.time() - KEEP_DAYS * 24 * 3600])
    except sqlite3.Error:
        database.close()
        raise
    return database
