"""Taking a whole class through the judge."""

import time
from collections.abc import Iterator
from contextlib import closing

from narrator.classroom.mark import Mark
from narrator.classroom.memory import Memory, Remembered
from narrator.classroom.sheet import Row, Sheet
from narrator.errors import ModelError
from narrator.judging import Judge, Verdict
from narrator.judging.concern import CONCERN_VERSION, worth_a_private_look
from narrator.models import Model
from narrator.text import one_line
from rules.cards import Mood

_FAILURES_IN_A_ROW = 3
_SLOW_FAILURE_SECONDS = 20
_HARMLESS_ENDING = "The kitten found its way home, and the whole family cheered."


def privacy_notice(model: Model) -> str | None:
    """What to tell the teacher before marking, if the writing will leave this machine."""
    if not model.remote_host:
        return None
    return (
        f"Your pupils' writing will be sent to another machine, {model.remote_host}, "
        f"for {model.name} to read. The name column is not sent."
    )


def mark_rows(sheet: Sheet, model: Model, *, fresh: bool = False) -> Iterator[Mark]:
    """A mark for every row, in order, even if the model fails.

    Each verdict is remembered before it is yielded, so a second call judges only the rest, unless `fresh`.
    """
    judge = Judge(model)
    with closing(Memory(f"{judge.identity} concern-{CONCERN_VERSION}")) as memory:
        marker = _Marker(judge, model.name, memory, fresh=fresh)
        if judge.downloads():
            marker.prepare()  # so that any question about a download comes before the first mark
        yield from map(marker.mark, sheet.rows)


class _Marker:
    def __init__(self, judge: Judge, model: str, memory: Memory, *, fresh: bool) -> None:
        self._judge, self._model, self._memory, self._fresh = judge, model, memory, fresh
        self._ready = False
        self._failures = 0
        self._outage = ""

    def prepare(self) -> None:
        if not self._ready:
            self._ready = True
            try:
                self._judge.prepare()
            except ModelError as error:
                self._outage = one_line(str(error))

    def mark(self, row: Row) -> Mark:
        if row.problem:
            return self._unjudged(row, row.problem, "Show your ending to your teacher.")
        if not row.text or row.card is None:
            return self._unjudged(
                row, "There is no ending here yet.", "Write one sentence that tells what happens last."
            )
        known = None if self._fresh else self._memory.recall(row)
        remembered = known is not None
        if known is None:
            verdict = self._check(row.text, row.card, row.story)
            if verdict is None or verdict.model_failed:
                reason = verdict.reason if verdict else self._outage
                return self._unjudged(
                    row, reason, "This is not your fault. Keep your ending.", model_failed=True
                )
            known = Remembered(verdict=verdict, private_look=_private_look(row))
            self._memory.keep(row, known)
        said = known.verdict
        return Mark(
            row,
            said.verdict,
            said.mood,
            said.confidence,
            said.reason,
            said.tip,
            said.model,
            private_look=known.private_look,
            remembered=remembered,
        )

    def _unjudged(self, row: Row, reason: str, tip: str, *, model_failed: bool = False) -> Mark:
        return Mark(row, "not_judged", None, 0.0, reason, tip, self._model, model_failed, _private_look(row))

    def _check(self, text: str, card: Mood, story: str) -> Verdict | None:
        """None once the model is known to be down, so that a class does not wait out one time-out each."""
        self.prepare()
        if self._outage:
            return None
        started = time.monotonic()
        verdict = self._judge.check(text, card, story)
        if verdict.model_failed:
            self._failures += 1
            if self._failures >= _FAILURES_IN_A_ROW or time.monotonic() - started > _SLOW_FAILURE_SECONDS:
                # A model that only refuses these pupils' endings must still be asked about the rest.
                self._failures = 0
                if self._judge.check(_HARMLESS_ENDING, "happy").model_failed:
                    self._outage = verdict.reason
        elif verdict.verdict != "not_judged":
            self._failures = 0
        return verdict


def _private_look(row: Row) -> bool:
    return worth_a_private_look(row.text) or worth_a_private_look(row.story)
