"""Taking a class through the judge, and each pupil's result with what the teacher said over it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from narrator.classroom.class_tables import plain_text
from narrator.classroom.sheet import Row, Sheet
from narrator.classroom.verdict_cache import VerdictCache
from narrator.errors import ModelError
from narrator.files import cell_text
from narrator.judging import NEXT_STEPS, Judge, NextStep, Verdict, VerdictKind
from narrator.models import Model
from narrator.text import one_line
from rules import Mood

PRIVATE_LOOK = "Worth a private look"
PRIVATE_LOOK_ADVICE = (
    "This writing may be about the pupil's own life. Read it yourself before handing anything back, and "
    "follow your school's procedure if it worries you. This is no safeguarding system: it misses real signs "
    "and flags harmless stories."
)
_TEACHER_SAYS: dict[VerdictKind, tuple[str, str]] = {
    "match": (
        "Your teacher read your ending, and it fits your card.",
        "Read it aloud to someone.",
    ),
    "mismatch": (
        "Your teacher read your ending, and it does not fit your card yet.",
        "Ask your teacher what would make it fit.",
    ),
    "unsure": ("Your teacher would like to hear more about your ending.", "Read it to your teacher."),
    "not_judged": ("Your teacher has not marked this one.", "Ask your teacher what to do next."),
}
_FEELINGS = {"shown": "feeling shown", "named": "feeling only named", "stock": "stock phrase"}


@dataclass(frozen=True, slots=True)
class Mark:
    row: Row
    judged: Verdict
    """The judge's own, whatever the teacher said."""
    private_words: tuple[str, ...] = ()
    """What makes it worth a private look. For the teacher's eyes only."""
    remembered: bool = field(default=False, compare=False)

    @property
    def verdict(self) -> VerdictKind:
        return self.row.teacher or self.judged.verdict

    @property
    def overruled(self) -> bool:
        """Then the judge's words would contradict the verdict, so none of them is shown."""
        return self.verdict != self.judged.verdict

    @property
    def neutral_slip(self) -> bool:
        return bool(self.private_words) and not self.row.full_slip

    @property
    def mood(self) -> Mood | Literal["none"] | None:
        if not self.overruled or self.verdict == "unsure":
            return self.judged.mood
        if self.verdict == "match":
            return self.row.card
        return None if self.verdict == "not_judged" or self.judged.mood == self.row.card else self.judged.mood

    @property
    def confidence(self) -> float:
        return 1.0 if self.overruled else self.judged.confidence

    @property
    def reason(self) -> str:
        return _TEACHER_SAYS[self.verdict][0] if self.overruled else self.judged.reason

    @property
    def tip(self) -> str:
        return _TEACHER_SAYS[self.verdict][1] if self.overruled else self.judged.tip

    @property
    def praise(self) -> str:
        return "" if self.overruled else self.judged.praise

    @property
    def progress(self) -> str:
        return "" if self.overruled else self.judged.progress

    @property
    def next_step(self) -> NextStep | None:
        if self.overruled:
            return "mood" if self.verdict == "mismatch" else None
        return self.judged.next_step

    @property
    def teach_next(self) -> str:
        return NEXT_STEPS[self.next_step] if self.next_step else ""

    @property
    def findings(self) -> str:
        """For the teacher, in a line."""
        judged = self.judged
        found = [
            {True: "keeps to the story", False: "off the story", None: ""}[judged.belongs],
            {True: "settles the problem", False: "leaves the problem open", None: ""}[judged.settles],
            "" if self.overruled else _FEELINGS.get(judged.feeling or "", ""),
            f"uses {', '.join(judged.words_used)}" if judged.words_used else "",
        ]
        line = "; ".join(filter(None, found))
        return line and f"{line[0].upper()}{line[1:]}."

    @property
    def private_note(self) -> str:
        return f"{PRIVATE_LOOK}: “{'” “'.join(self.private_words)}”" if self.private_words else ""

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.row.name,
            "text": self.row.text,
            **({"story": self.row.story} if self.row.story else {}),
            **({"heard": self.row.heard} if self.row.heard else {}),
            "card": self.row.card,
            "verdict": self.verdict,
            "mood": self.mood,
            "confidence": self.confidence,
            "reason": self.reason,
            "tip": self.tip,
            "praise": self.praise,
            "progress": self.progress,
            "next_step": self.next_step,
            **self.judged.model_dump(mode="json", include={"belongs", "settles", "feeling", "words_used"}),
            "model": self.judged.model,
            "judge_verdict": self.judged.verdict,
            "teacher_verdict": self.row.teacher,
            "private_look": bool(self.private_words),
            "private_words": list(self.private_words),
        }


def privacy_notice(model: Model) -> str | None:
    """What to tell the teacher before marking, if the writing will leave this machine."""
    if not model.remote_host:
        return None
    return (
        f"Your pupils' writing will be sent to another machine, {model.remote_host}, "
        f"for {model.name} to read. The name column is not sent."
    )


def _unjudged(row: Row, model: Model, reason: str, tip: str = "", *, model_failed: bool = False) -> Verdict:
    return Verdict(
        card=row.card or "happy",  # a mark shows its row's card, which may be none
        verdict="not_judged",
        mood=None,
        confidence=0.0,
        reason=reason,
        tip=tip,
        model=model.name,
        model_failed=model_failed,
    )


def mark_rows(
    sheet: Sheet,
    model: Model,
    *,
    rows: Iterable[Row] | None = None,
    fresh: bool = False,
    wanted: Callable[[], bool] = lambda: True,
) -> Iterator[Mark]:
    """A mark for every row, or each of `rows`, in order, even if the model fails.

    Each verdict is remembered before it is yielded, so a second call judges only the rest, unless `fresh`.
    Once `wanted` says no, as when the class is deleted, nothing more is remembered.
    """
    judge, outage, ready = Judge(model), "", False

    def prepare() -> None:
        nonlocal outage, ready
        try:
            if not ready:
                ready = True
                judge.prepare()
        except ModelError as error:
            outage = one_line(str(error))

    # A story that the whole class shares is the teacher's writing, not a pupil's.
    shared = (
        sheet.rows[0].story if len(sheet.rows) > 1 and len({row.story for row in sheet.rows}) == 1 else ""
    )
    look = lru_cache(1000)(lambda text: [] if text == shared else judge.worrying_words(text))
    with closing(VerdictCache(judge.identity, judge.first_identity)) as cache:
        if judge.downloads():
            prepare()  # so that any question about a download comes before the first mark
        for row in sheet.rows if rows is None else rows:
            private = tuple(dict.fromkeys(words for text in _all_writing(row) for words in look(text)))
            mark = Mark(row, _unjudged(row, model, row.problem, "Show your ending to your teacher."), private)
            earlier = cache.recall(row.drafts[-1]) if row.drafts else None
            if row.problem:
                yield mark
            elif not row.text or row.card is None:
                tip = "Write one sentence that tells what happens last."
                yield replace(mark, judged=_unjudged(row, model, "There is no ending here yet.", tip))
            elif not fresh and (known := cache.recall(row)):
                worded = judge.reworded(known, row.text, row.story, sheet.level, sheet.words, earlier)
                if worded != known:
                    cache.keep(row, worded, wanted)
                yield replace(mark, judged=worded, remembered=True)
            else:
                prepare()
                # Once the model is down it is not asked again, or a class would wait out a time-out each.
                verdict = None
                if not outage:
                    verdict = judge.check(
                        row.text, row.card, row.story, level=sheet.level, words=sheet.words, earlier=earlier
                    )
                if verdict and not verdict.model_failed:
                    cache.keep(row, verdict, wanted)
                else:
                    reason = verdict.reason if verdict else outage
                    outage = reason if verdict is None or verdict.outage else ""
                    tip = "This is not your fault. Keep your ending."
                    verdict = _unjudged(row, model, reason, tip, model_failed=True)
                yield replace(mark, judged=verdict)


def _all_writing(row: Row) -> list[str]:
    cells = (plain_text(cell_text(c)) for each in (row, *row.drafts) for c in each.cells if c != each.heard)
    return [row.text, *(draft.text for draft in row.drafts), *cells]
