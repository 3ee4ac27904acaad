"""Scoring a judge on labelled endings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel

from narrator.judging.labelled import Labelled
from narrator.judging.verdict import LABELS, Verdict, VerdictKind
from rules import MOODS, Mood

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

READINGS = (*LABELS, "not_judged")
_RESAMPLES = 2000
_Z = 1.96

Judged = tuple[Labelled, Mapping[Mood, Verdict]]


class Figure(BaseModel):
    """A value with its 95% interval. All are None where there was nothing to count."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


class MoodScore(BaseModel):
    count: int
    precision: Figure
    recall: Figure
    f1: float | None


class Evaluation(BaseModel):
    version: int = 1
    model: str
    count: int
    not_judged: int
    model_failures: int
    macro_f1: Figure
    """Over the moods that the file has, without `none`. An ending that is not judged is a miss."""
    accuracy: Figure
    moods: dict[str, MoodScore]
    confusion: dict[str, dict[str, int]]
    """Label, then the judge's reading."""
    false_mismatch: Figure
    """Of endings with their own card."""
    false_match: Figure
    """Of endings with each card that does not fit."""
    unsure: Figure
    """Of endings with their own card."""
    unsure_wrong_card: Figure
    calibration_error: float | None
    """The mean gap between confidence and being right, over matches and mismatches in ten bins."""


def score(judged: Sequence[Judged], model: str) -> Evaluation:
    import numpy as np  # slow to import, and every game imports this package

    confusion = np.zeros((len(LABELS), len(READINGS)), dtype=np.int64)
    own: list[Verdict] = []
    wrong: list[list[Verdict]] = []
    for ending, verdicts in judged:
        confusion[LABELS.index(ending.label), READINGS.index(verdicts["happy"].mood or "not_judged")] += 1
        if ending.label != "none":
            own.append(verdicts[ending.label])
        wrong.append([verdicts[card] for card in MOODS if card not in (ending.label, *ending.also)])
    return Evaluation(
        model=model,
        count=len(judged),
        not_judged=int(confusion[:, -1].sum()),
        model_failures=sum(verdicts["happy"].model_failed for _, verdicts in judged),
        macro_f1=_macro_f1(confusion),
        accuracy=proportion(int(confusion.trace()), len(judged)),
        moods={label: _mood_score(confusion, index) for index, label in enumerate(LABELS)},
        confusion={
            label: dict(zip(READINGS, row.tolist(), strict=True))
            for label, row in zip(LABELS, confusion, strict=True)
        },
        false_mismatch=_rate(([verdict] for verdict in own), "mismatch"),
        false_match=_rate(wrong, "match"),
        unsure=_rate(([verdict] for verdict in own), "unsure"),
        unsure_wrong_card=_rate(wrong, "unsure"),
        calibration_error=_calibration_error(own, [verdict for cards in wrong for verdict in cards]),
    )


def proportion(hits: float, total: int) -> Figure:
    """With Wilson's interval."""
    if not total:
        return Figure()
    share, pull = hits / total, _Z**2 / total
    centre = (share + pull / 2) / (1 + pull)
    spread = _Z * ((share * (1 - share) + pull / 4) / total) ** 0.5 / (1 + pull)
    return Figure(
        value=round(share, 4), low=round(max(centre - spread, 0), 4), high=round(min(centre + spread, 1), 4)
    )


def _rate(by_ending: Iterable[Sequence[Verdict]], kind: VerdictKind) -> Figure:
    """One ending's verdicts are not independent, so the interval counts endings and not cards."""
    groups = [group for group in by_ending if group]
    verdicts = [verdict.verdict for group in groups for verdict in group]
    return proportion(verdicts.count(kind) / max(len(verdicts), 1) * len(groups), len(groups))


def _mood_score(confusion: "NDArray[np.int64]", index: int) -> MoodScore:
    right, labelled, read = (
        int(confusion[index, index]),
        int(confusion[index].sum()),
        int(confusion[:, index].sum()),
    )
    return MoodScore(
        count=labelled,
        precision=proportion(right, read),
        recall=proportion(right, labelled),
        f1=round(2 * right / (labelled + read), 4) if labelled else None,
    )


def _macro_f1(confusion: "NDArray[np.int64]") -> Figure:
    """With a percentile bootstrap that keeps each label's count."""
    import numpy as np

    present = np.flatnonzero(confusion[: len(MOODS)].sum(axis=1))
    if not present.size:
        return Figure()
    rng = np.random.default_rng(0)
    drawn = [rng.multinomial(row.sum(), row / max(row.sum(), 1), size=_RESAMPLES) for row in confusion]
    tables = np.concatenate([confusion[None], np.stack(drawn, axis=1)])
    sizes = tables.sum(axis=2)[:, present] + tables.sum(axis=1)[:, present]
    scores = (2 * tables[:, present, present] / sizes).mean(axis=1)
    low, high = np.percentile(scores[1:], [2.5, 97.5])
    return Figure(value=round(scores[0], 4), low=round(low, 4), high=round(high, 4))


def _calibration_error(own: list[Verdict], wrong: list[Verdict]) -> float | None:
    import numpy as np

    calls = [
        (verdict.confidence, verdict.verdict == right)
        for verdicts, right in ((own, "match"), (wrong, "mismatch"))
        for verdict in verdicts
        if verdict.verdict in ("match", "mismatch")
    ]
    if not calls:
        return None
    confidence, correct = np.array(calls).T
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), weights=confidence - correct)
    return round(float(np.abs(gaps).sum() / len(calls)), 4)
