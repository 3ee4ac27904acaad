"""Class sheets being marked. The sheet and the teacher's verdicts are kept, so a restart loses neither."""

import contextlib
import hashlib
import re
import shutil
import tempfile
import threading
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from narrator.classroom import Mark, Sheet, SheetOptions, forget, mark_rows, read_sheet
from narrator.errors import NarratorError, UserError
from narrator.judging.verdict import VerdictKind
from narrator.models import Model
from narrator.settings import home
from narrator.web.failures import MissingError, explain
from narrator.web.storage import write_whole
from narrator.web.uploads import unpack

_RECORD = "class.json"
_FILES = "Class endings"
_ID = re.compile(r"[0-9a-f]{16}")


class ClassRecord(BaseModel):
    format: Literal[1] = 1
    name: str
    pupils: int
    added: datetime
    options: SheetOptions
    overrides: dict[int, VerdictKind | None] = {}
    """By position in the sheet. None takes back a verdict that the sheet itself holds."""


def _read(folder: Path, options: SheetOptions) -> Sheet:
    files = list((folder / _FILES).iterdir())
    return read_sheet(files[0] if len(files) == 1 else folder / _FILES, options)


class Marking:
    def __init__(self, folder: Path, record: ClassRecord, model: Model) -> None:
        self.sheet = _read(folder, record.options)
        self.error: str | None = None
        self.running = False
        self._folder, self._record, self._model = folder, record, model
        self._judged: list[Mark] = []
        self._lock = threading.Lock()
        self._stopped = False

    def start(self) -> None:
        """Judge in the background. Rows that were finished before are not judged again."""
        with self._lock:
            if not self.running:
                self.running, self.error, self._judged = True, None, []
                threading.Thread(target=self._judge, daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True

    def marks(self) -> list[Mark]:
        overrides = self._record.overrides
        return [
            mark.override(overrides[index]) if index in overrides else mark
            for index, mark in enumerate(self._judged[:])
        ]

    def override(self, index: int, verdict: VerdictKind | None) -> Mark:
        with self._lock:
            if self._stopped or not 0 <= index < len(self._judged):
                raise UserError("That ending has not been marked yet.")
            record = self._record.model_copy(update={"overrides": self._record.overrides | {index: verdict}})
            write_whole(self._folder / _RECORD, record.model_dump_json())
            self._record = record
            return self._judged[index].override(verdict)

    def _judge(self) -> None:
        try:
            for mark in mark_rows(self.sheet, self._model):
                if self._stopped:
                    break
                self._judged.append(mark)
                if mark.model_failed:
                    self.error = self.error or mark.judged_reason
        except Exception as error:  # nobody else would hear of it
            self.error = explain(error)
        finally:
            self.running = False


class Markings:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._root = home() / "classes"
        self._open: dict[str, Marking] = {}
        self._lock = threading.Lock()

    def add(self, files: dict[str, bytes], options: SheetOptions) -> str:
        """The same sheet dropped twice is one class, and keeps the teacher's verdicts."""
        digest = hashlib.sha256(options.model_dump_json().encode())
        for name, data in sorted(files.items()):
            digest.update(f"{name}/{len(data)}/".encode() + data)
        key = digest.hexdigest()[:16]
        self._root.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=self._root, prefix=".") as scratch:
            folder = Path(scratch) / key
            unpack(files, folder / _FILES)
            sheet = _read(folder, options)
            record = ClassRecord(
                name=sheet.name, pupils=len(sheet.rows), added=datetime.now(UTC), options=options
            )
            write_whole(folder / _RECORD, record.model_dump_json())
            with self._lock:
                if not (self._root / key).exists():
                    folder.rename(self._root / key)
        return key

    def get(self, key: str) -> Marking:
        with self._lock:
            if key not in self._open:
                record = self._record(key)
                self._open[key] = Marking(self._root / key, record, self._model)
                self._open[key].start()
            return self._open[key]

    def kept(self) -> dict[str, ClassRecord]:
        """Newest first."""
        records = {}
        for path in self._root.glob(f"*/{_RECORD}"):
            with contextlib.suppress(NarratorError):
                records[path.parent.name] = self._record(path.parent.name)
        return dict(sorted(records.items(), key=lambda item: item[1].added, reverse=True))

    def delete(self, key: str) -> None:
        with self._lock:
            record = self._record(key)
            if marking := self._open.pop(key, None):
                marking.stop()
            forget(marking.sheet if marking else _read(self._root / key, record.options))
            shutil.rmtree(self._root / key)

    def close(self) -> None:
        for marking in list(self._open.values()):
            marking.stop()

    def _record(self, key: str) -> ClassRecord:
        path = self._root / key / _RECORD
        if not _ID.fullmatch(key) or not path.is_file():
            raise MissingError("That class is not here any more. Drop in its sheet again.")
        try:
            return ClassRecord.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise UserError(f"{path} is damaged, or is from a newer Story Narrator.") from error
