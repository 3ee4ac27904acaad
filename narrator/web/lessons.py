"""A lesson as it runs: what is done in it, and what each of its three screens may be told."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from time import monotonic
from typing import Any, Literal

from narrator.classroom import (
    MAX_DRAFT_CHARS,
    STARTERS,
    Lesson,
    Mark,
    Row,
    StoredClass,
    slip_for,
    with_draft,
    with_pupils,
)
from narrator.errors import NarratorError, UserError
from narrator.judging import Judge
from narrator.models import open_model
from narrator.web.failures import ConflictError, MissingError
from narrator.web.guests import Gathering, Place
from narrator.web.markings import Marking, Markings, judging_order

KIND = "lesson"
IDLE_SECONDS = 180
TRIES_BEFORE_STUCK = 3
_REHEARSAL = "My frend and I pushed the bote out, and we laffed all the way home."

Json = dict[str, object]
Progress = Literal["unsure", "stuck", "held", "queued", "writing", "done", "absent"]


@dataclass
class Desk:
    """What a pupil is doing just now. It is not saved: only what she hands in is."""

    unsent: str = ""
    hand_up: bool = False
    active: float = field(default_factory=lambda: monotonic())


class LiveLesson:
    def __init__(self, marking: Marking, desks: dict[int, Desk]) -> None:
        self._marking, self._desks = marking, desks

    @property
    def lesson(self) -> Lesson:
        if self._marking.stored.lesson is None:
            raise MissingError("This class came from a sheet, so it has no lesson.")
        return self._marking.stored.lesson

    @property
    def rows(self) -> tuple[Row, ...]:
        return self._marking.sheet.rows

    def gathering(self) -> Gathering:
        places = [
            Place(at, row.name or row.place, bool(row.text or row.comment or self._unsent(at)))
            for at, row in enumerate(self.rows)
        ]
        return Gathering(self.lesson.group, sorted(places, key=lambda p: p.name.casefold()), f"/guest/{KIND}")

    def desk(self, pupil: int) -> Desk:
        return self._desks.setdefault(pupil, Desk())

    def note(self, pupil: int, unsent: str, hand_up: bool) -> None:
        self._desks[pupil] = Desk(unsent, hand_up)

    def hand_in(self, pupil: int, text: str, seen: int) -> None:
        """It is on the disk when this returns."""
        self._change_row(pupil, lambda row: with_draft(row, text, seen))

    def add_pupils(self, names: str) -> None:
        self._marking.update(lambda old: _with(old, sheet=with_pupils(old.sheet, self.lesson, names)))

    def set(self, **changes: Any) -> None:
        self._change_lesson(lambda _: changes)

    def edit(self, pupil: int, draft: int, changes: dict[str, Any]) -> None:
        # A comment is for the pupil. Anything else is about the words that the teacher has read.
        self._change_row(
            pupil, lambda row: (row if set(changes) == {"comment"} else _at(row, draft)).edited(**changes)
        )

    def release(self, drafts: dict[int, int]) -> None:
        self._change_lesson(lambda lesson: {"released": lesson.released | drafts})

    def pick(self, pupil: int, draft: int, on_board: bool) -> None:
        def picked(lesson: Lesson) -> Json:
            board = {at: text for at, text in lesson.board.items() if at != pupil}
            if on_board:
                row = _at(self._row(pupil), draft)
                mark = self._marking.mark(row)
                if not row.text or mark is None or mark.neutral_slip:
                    raise ConflictError(
                        "Only an ending that has been read, and is not private, can be shown."
                    )
                board[pupil] = row.text
            return {"board": board}

        self._change_lesson(picked)

    def for_pupil(self, pupil: int) -> Json:
        rows, lesson, desk = self.rows, self.lesson, self.desk(pupil)
        row = rows[pupil]
        mark = self._marking.mark(row) if row.text else None
        # Writing that is, or may turn out to be, worth a private look is never sent back.
        readable = mark is not None and not mark.neutral_slip
        withheld = lesson.holds(pupil, row) or bool(mark and mark.judged.model_failed and not row.teacher)
        return {
            "name": row.name,
            "card": row.card,
            "opening": lesson.opening,
            "words": self._marking.sheet.words,
            "starters": STARTERS[row.card] if lesson.starters and row.card else (),
            "max_text": MAX_DRAFT_CHARS,
            "unsent": self._unsent(pupil),
            "hand_up": desk.hand_up,
            "draft": row.draft_number,
            "drafts": [each.text for each in (*row.drafts, row)] if readable else [],
            "queue": self._place_in_queue(row, rows) if row.text and mark is None else None,
            "feedback": _feedback(mark) if mark and readable and not withheld else None,
            "comment": row.comment,
        }

    def for_board(self) -> Json:
        lesson, rows = self.lesson, self.rows
        return {
            "opening": lesson.opening,
            "card": lesson.card,
            "words": self._marking.sheet.words,
            "endings": [
                {"text": text, "card": rows[at].card, "name": rows[at].name if lesson.names_on_board else ""}
                for at, text in self._board().items()
            ],
        }

    def for_teacher(self, present: dict[int, bool]) -> Json:
        lesson, board, pupils = self.lesson, self._board(), []
        for at, row in enumerate(self.rows):
            mark = self._marking.mark(row) if row.text else None
            progress, why = self._progress(at, row, mark, present.get(at))
            pupils.append(
                {
                    "pupil": at,
                    "name": row.name,
                    "card": row.card,
                    "text": row.text,
                    "draft": row.draft_number,
                    "earlier": [{"text": d.text, "verdict": d.teacher or d.said} for d in row.drafts],
                    "mark": mark and mark.as_json(),
                    "held": bool(mark) and lesson.holds(at, row),
                    "full_slip": row.full_slip,
                    "comment": row.comment,
                    "on_board": at in board,
                    "joined": at in present,
                    "progress": progress,
                    "why": why,
                    "unsent_words": len(self._unsent(at).split()),
                }
            )
        return {
            "title": self._marking.sheet.name,
            **lesson.model_dump(exclude={"released", "board"}),
            "error": None if self._marking.running else self._marking.error,
            "pupils": pupils,
        }

    def _progress(self, pupil: int, row: Row, mark: Mark | None, here: bool | None) -> tuple[Progress, str]:
        desk = self._desks.get(pupil)
        if mark and mark.verdict in ("unsure", "not_judged") and not row.teacher:
            return "unsure", "Asks for help" if desk and desk.hand_up else ""
        if desk and desk.hand_up:
            return "stuck", "Asks for help"
        if row.text and mark is None:
            return "queued", ""
        if mark and (mark.neutral_slip or self.lesson.holds(pupil, row)):
            return "held", ""
        if mark and slip_for(mark).colour == "match":
            return "done", ""
        if row.draft_number >= TRIES_BEFORE_STUCK:
            return "stuck", f"{row.draft_number} tries"
        if not here:
            away = "" if here is None else "Device is away"
            return "writing" if row.text or away else "absent", away
        if desk and (idle := monotonic() - desk.active) > IDLE_SECONDS:
            return "stuck", f"No typing for {int(idle // 60)} minutes"
        return "writing", ""

    def _place_in_queue(self, row: Row, rows: tuple[Row, ...]) -> int:
        ahead = (each for each in rows if each.text and judging_order(each) < judging_order(row))
        return 1 + sum(self._marking.mark(each) is None for each in ahead)

    def _board(self) -> dict[int, str]:
        def private(row: Row, text: str) -> bool:
            mark = self._marking.mark(row)
            return row.text == text and mark is not None and mark.neutral_slip

        return {at: text for at, text in self.lesson.board.items() if not private(self.rows[at], text)}

    def _unsent(self, pupil: int) -> str:
        text = self._desks[pupil].unsent if pupil in self._desks else ""
        return "" if text.split() == self.rows[pupil].text.split() else text

    def _row(self, pupil: int) -> Row:
        if not 0 <= pupil < len(self.rows):
            raise UserError("There is no such pupil in this class.")
        return self.rows[pupil]

    def _change_row(self, pupil: int, change: Callable[[Row], Row]) -> None:
        def changed(old: StoredClass) -> StoredClass:
            was = self._row(pupil)
            row = change(was)
            rows = (*self.rows[:pupil], row, *self.rows[pupil + 1 :])
            # So that a verdict from an open page of results cannot land on a newer draft.
            revision = old.revision + (row.text != was.text)
            return _with(old, sheet=replace(old.sheet, rows=rows), revision=revision)

        self._marking.update(changed)

    def _change_lesson(self, changes: Callable[[Lesson], Json]) -> None:
        self._marking.update(
            lambda old: _with(old, lesson=self.lesson.model_copy(update=changes(self.lesson)))
        )


def _feedback(mark: Mark) -> Json:
    slip = slip_for(mark)
    if mark.next_step == "another":  # here it would be judged against her own card, and replace a good draft
        slip = replace(slip, tip="Read it to a partner. Can they guess your card?")
    return asdict(slip)


def _with(stored: StoredClass, **changes: object) -> StoredClass:
    return stored.model_copy(update=changes)


def _at(row: Row, draft: int) -> Row:
    if row.draft_number != draft:
        raise ConflictError(f"{row.name} has just handed in a new draft. Read that one first.")
    return row


class Lessons:
    def __init__(self, markings: Markings, judge: Judge) -> None:
        self._markings, self._judge = markings, judge
        self._desks: dict[str, dict[int, Desk]] = {}

    def get(self, key: str) -> LiveLesson:
        marking = self._markings.get(key)
        if key not in self._desks:  # the judge loads while the class is joining
            threading.Thread(target=self._load_judge, daemon=True).start()
        return LiveLesson(marking, self._desks.setdefault(key, {}))

    def _load_judge(self) -> None:
        with suppress(NarratorError):  # the first draft will meet the same failure, and show it
            self._judge.prepare()
            # Word lists load at first use, and stall every page meanwhile. The mock uses the same ones.
            Judge(open_model("mock")).check(_REHEARSAL, "happy", _REHEARSAL, words=["boat"])
            self._judge.worrying_words(_REHEARSAL)

    def clear_desks(self, key: str) -> None:
        self._desks.pop(key, None)
