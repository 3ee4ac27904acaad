"""The classes that are open: each is marked in the background, and every change to it is saved first."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any

from narrator.classroom import ClassStore, Mark, Row, Sheet, StoredClass, mark_rows
from narrator.errors import UserError
from narrator.models import Model
from narrator.web.failures import ConflictError, MissingError, explain

# How long a request waits for marks, as it must after a restart or a change of card.
PATIENCE_SECONDS = 20.0
_GONE = "That class is not here any more. Drop in its sheet again."


def _work(row: Row) -> Hashable:
    """All that a mark depends on."""
    return row.card, row.text, row.story, row.problem, row.cells, row.drafts


def judging_order(row: Row) -> tuple[int, float]:
    """In a lesson first drafts go before later ones, and then the earliest. A sheet keeps its own order."""
    return (row.draft_number, row.sent.timestamp()) if row.sent else (0, 0)


class Marking:
    def __init__(self, store: ClassStore, key: str, model: Model) -> None:
        self.stored = store.load(key)
        self.error: str | None = None
        self.running = False
        self._store, self._key, self._model = store, key, model
        self._judged: dict[Hashable, Mark] = {}
        self._queue: deque[Row] = deque()
        self._changed = threading.Condition()
        self._stopped = False
        self.retry()

    @property
    def sheet(self) -> Sheet:
        return self.stored.sheet

    def marks(self) -> list[Mark]:
        """In the sheet's order, as far as the first row that has none yet."""
        with self._changed:
            return [mark for mark in takewhile(bool, map(self.mark, self.sheet.rows)) if mark]

    def finished(self) -> tuple[Sheet, list[Mark]]:
        with self._changed:
            self._changed.wait_for(lambda: not self.running, PATIENCE_SECONDS)
            marks, total = self.marks(), len(self.sheet.rows)
            if len(marks) < total:
                raise ConflictError(f"Only {len(marks)} of {total} are marked so far. Try again in a moment.")
            return self.sheet, marks

    def update(self, change: Callable[[StoredClass], StoredClass]) -> None:
        """Save the class as `change` makes it, then judge whatever is new in it."""
        with self._changed:
            if self._stopped:
                raise MissingError(_GONE)
            stored = change(self.stored)
            self._store.save(stored, self._key)
            self.stored = stored
            self._judge_the_rest()

    def change_pupil(self, index: int, changes: Mapping[str, Any], revision: int | None) -> Mark | None:
        """None if the change is saved but the mark is still to come."""
        with self._changed:
            if revision not in (None, self.stored.revision):
                raise ConflictError("This class has been updated since the page was opened. Reload it.")
            self.update(lambda old: old.model_copy(update={"sheet": old.sheet.edited({index: changes})}))
            self._changed.wait_for(
                lambda: self.mark(self.sheet.rows[index]) or not self.running, PATIENCE_SECONDS
            )
            return self.mark(self.sheet.rows[index])

    def retry(self) -> None:
        with self._changed:
            if not self.running:
                self._judged = {work: m for work, m in self._judged.items() if not m.judged.model_failed}
                self.error = None
                self._judge_the_rest()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True

    def mark(self, row: Row) -> Mark | None:
        mark = self._judged.get(_work(row))
        return mark and replace(mark, row=row)

    def _judge_the_rest(self) -> None:
        self._queue = deque(
            sorted((row for row in self.sheet.rows if _work(row) not in self._judged), key=judging_order)
        )
        if self._queue and not self.running and not self._stopped:
            self.running = True
            threading.Thread(target=self._judge, daemon=True).start()

    def _waiting_rows(self) -> Iterator[Row]:
        while True:
            with self._changed:
                if self._stopped or not self._queue:
                    return
                row = self._queue.popleft()
            if _work(row) not in self._judged:
                yield row

    def _keep_verdict(self, mark: Mark) -> None:
        rows = tuple(
            replace(row, said=mark.judged.verdict, said_by=mark.judged.model)
            if _work(row) == _work(mark.row)
            else row
            for row in self.sheet.rows
        )
        with suppress(UserError):  # on a full disk, the pupil should still get her feedback
            self.update(lambda old: old.model_copy(update={"sheet": replace(old.sheet, rows=rows)}))

    def _judge(self) -> None:
        try:
            for mark in mark_rows(
                self.sheet, self._model, rows=self._waiting_rows(), wanted=lambda: not self._stopped
            ):
                with self._changed:
                    self._judged[_work(mark.row)] = mark
                    if mark.judged.model_failed:
                        self.error = self.error or mark.judged.reason
                    elif mark.row.sent and (mark.row.said, mark.row.said_by) != (
                        mark.judged.verdict,
                        mark.judged.model,
                    ):
                        self._keep_verdict(mark)
                    self._changed.notify_all()
        except Exception as error:  # nobody else would hear of it
            self.error, self._queue = explain(error), deque()
        with self._changed:
            self.running = False
            if self._queue:  # a change came in just now
                self._judge_the_rest()
            self._changed.notify_all()


class Markings:
    def __init__(self, model: Model) -> None:
        self.store = ClassStore()
        self._model = model
        self._open: dict[str, Marking] = {}
        self._lock = threading.Lock()

    def add(self, sheet: Sheet, updates: str | None = None) -> str:
        """Keep a new class, or update the one with that key. Returns its key."""
        if updates is None:
            return self.store.save(StoredClass(sheet=sheet))
        with self._lock:
            self._stop(updates)
            self.store.update(updates, sheet)
        return updates

    def get(self, key: str) -> Marking:
        with self._lock:
            if key not in self.store:
                raise MissingError(_GONE)
            if key not in self._open:
                self._open[key] = Marking(self.store, key, self._model)
            return self._open[key]

    def delete(self, key: str) -> None:
        with self._lock:
            self._stop(key)
            self.store.delete(key)

    def close(self) -> None:
        for marking in list(self._open.values()):
            marking.stop()

    def _stop(self, key: str) -> None:
        if marking := self._open.pop(key, None):
            marking.stop()
        if key not in self.store:
            raise MissingError(_GONE)
