"""One pupil's result: what the judge said, and what the teacher said over it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from narrator.classroom.sheet import Row
from narrator.classroom.verdicts import LABELS
from narrator.judging.verdict import VerdictKind
from rules.cards import Mood

PRIVATE_LOOK = "Worth a private look"
PRIVATE_LOOK_ADVICE = (
    "This writing may be about the pupil's own life. Read it yourself before handing anything back, and "
    "follow your school's procedure if it worries you. This is no safeguarding system: it misses real signs "
    "and flags harmless stories."
)
REVIEW_ORDER: tuple[VerdictKind, ...] = ("unsure", "not_judged", "mismatch", "match")
_TEACHER_SAYS: dict[VerdictKind, tuple[str, str]] = {
    "match": (
        "Your teacher read your ending, and it fits your card.",
        "Well done! Next time, add one sound or smell.",
    ),
    "mismatch": (
        "Your teacher read your ending, and it does not fit your card yet.",
        "Add one thing that happens, to show the feeling on your card.",
    ),
    "unsure": ("Your teacher would like to hear more about your ending.", "Read it to your teacher."),
    "not_judged": ("Your teacher has not marked this one.", "Ask your teacher what to do next."),
}


@dataclass(frozen=True, slots=True)
class Mark:
    row: Row
    judged: VerdictKind
    """The judge's own verdict, whatever the teacher said."""
    judged_mood: Mood | Literal["none"] | None
    judged_confidence: float
    judged_reason: str
    judged_tip: str
    model: str
    model_failed: bool = False
    private_look: bool = False
    """For the teacher's eyes only."""
    remembered: bool = field(default=False, compare=False)

    def override(self, verdict: VerdictKind | None) -> "Mark":
        """With the teacher's verdict in place of the judge's, or with None, the judge's again."""
        return replace(self, row=replace(self.row, teacher=verdict))

    @property
    def teacher(self) -> VerdictKind | None:
        return self.row.teacher

    @property
    def verdict(self) -> VerdictKind:
        return self.teacher or self.judged

    @property
    def label(self) -> str:
        return LABELS[self.verdict]

    @property
    def overruled(self) -> bool:
        """Then the judge's words would contradict the verdict, so none of them is shown."""
        return self.verdict != self.judged

    @property
    def mood(self) -> Mood | Literal["none"] | None:
        if not self.overruled or self.verdict == "unsure":
            return self.judged_mood
        if self.verdict == "match":
            return self.row.card
        return None if self.verdict == "not_judged" or self.judged_mood == self.row.card else self.judged_mood

    @property
    def confidence(self) -> float:
        return 1.0 if self.overruled else self.judged_confidence

    @property
    def reason(self) -> str:
        return _TEACHER_SAYS[self.verdict][0] if self.overruled else self.judged_reason

    @property
    def tip(self) -> str:
        return _TEACHER_SAYS[self.verdict][1] if self.overruled else self.judged_tip

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.row.name,
            "text": self.row.text,
            **({"story": self.row.story} if self.row.story else {}),
            "card": self.row.card,
            "verdict": self.verdict,
            "mood": self.mood,
            "confidence": self.confidence,
            "reason": self.reason,
            "tip": self.tip,
            "model": self.model,
            "judge_verdict": self.judged,
            "teacher_verdict": self.teacher,
            "private_look": self.private_look,
        }


def review_order(marks: Iterable[Mark]) -> list[Mark]:
    """The unsure ones first and those that fit last, otherwise in the sheet's order."""
    return sorted(marks, key=lambda mark: REVIEW_ORDER.index(mark.verdict))
