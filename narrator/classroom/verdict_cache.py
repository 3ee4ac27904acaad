"""Verdicts already reached, kept on disk so that no ending is judged twice."""

import hashlib
import json
import re
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path

from narrator.classroom.sheet import Row
from narrator.errors import UserError
from narrator.judging import Verdict
from narrator.settings import home
from rules import MOODS, Mood

VERSION = 1
KEEP_DAYS = 30
# The first release added this to the judge's name.
_FIRST_RELEASE = " concern-3"
# Each wording of a verdict is kept, so that saved marks can be told from what a teacher typed over them.
_WORDING = re.compile(rf"(?: #[0-9a-f]{{8}}|{_FIRST_RELEASE})$")
# Held from asking whether a verdict is still wanted until it is stored, so that none outlives its class.
_changing = threading.Lock()


def cache_file() -> Path:
    # The version is in the name, so that an older and a newer program never share a file.
    return home() / "marks" / f"verdicts-v{VERSION}.sqlite"


class VerdictCache:
    """Holds no names, and of the writing only what a reason quotes. Marking goes on if it cannot be used."""

    def __init__(self, judge: str = "", first_judge: str = "") -> None:
        self._judge, self._first_judge = judge, first_judge
        try:
            self._database = _open_or_replace(cache_file())
        except (OSError, sqlite3.Error):
            self._database = _connect(":memory:")

    def recall(self, row: Row) -> Verdict | None:
        """In its latest wording."""
        found = {_WORDING.sub("", judge): verdict for judge, verdict in self.by_judge(row).items()}
        return found.get(self._judge) or found.get(self._first_judge)

    def by_judge(self, row: Row) -> dict[str, Verdict]:
        with suppress(sqlite3.Error, ValueError, KeyError):
            query = "SELECT judge, verdict FROM verdicts WHERE writing = ? ORDER BY time"
            found = self._database.execute(query, [_key(row, row.card)]).fetchall()
            return {judge: Verdict.model_validate(json.loads(kept)["verdict"]) for judge, kept in found}
        return {}

    def keep(self, row: Row, verdict: Verdict, wanted: Callable[[], bool]) -> None:
        values = [
            _key(row, row.card),
            f"{self._judge} #{zlib.crc32((verdict.reason + verdict.tip).encode(errors='replace')):08x}",
            json.dumps({"verdict": verdict.model_dump()}),
            time.time(),
        ]
        with _changing, suppress(sqlite3.Error):
            if wanted():
                self._database.execute("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", values)

    def close(self) -> None:
        self._database.close()


def forget(rows: Iterable[Row], *, first_release: bool = False) -> int:
    """Delete what is remembered of these endings, whichever card and model. Returns how many verdicts.

    The first release read some files differently, so for a class of its time all that it remembered goes.
    """
    if not cache_file().exists():
        return 0
    keys = ([_key(each, card)] for row in rows for each in (row, *row.drafts) for card in MOODS)
    try:
        with _changing, closing(_open_or_replace(cache_file())) as database:
            if first_release:
                database.execute("DELETE FROM verdicts WHERE judge LIKE ?", [f"%{_FIRST_RELEASE}"])
            return database.executemany("DELETE FROM verdicts WHERE writing = ?", keys).rowcount
    except sqlite3.Error as error:
        raise UserError(f"Cannot change {cache_file()}: {error}. You can delete the file itself.") from error


def _key(row: Row, card: Mood | None) -> str:
    return hashlib.sha256(json.dumps([card, row.story, row.text]).encode()).hexdigest()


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
