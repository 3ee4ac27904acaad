"""Fit the choice among drafts, and say how it chooses in stories that it was not fitted on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer
from numpy.typing import NDArray

from narrator.models import Watcher
from narrator.models.local import LocalModel, entailment
from narrator.models.local.heads import Floats
from narrator.telling import join_story, open_sentence, sense
from training.states import keep_states_in
from training.storyteller.drafts import DRAFTS, WORK, Choice, lines_of, read_choices

_FOLDS = 5
_PENALTIES = {"whole": 10_000, "written": 10_000, "proofread": 40_000}
_AROUND = 3  # tokens that count as a slip
_STRONG = 8  # a few strong features are shrunk less than thousands of weak ones


@dataclass
class Turn:
    """For each draft, what the choice reads."""

    fold: int
    labels: NDArray[np.int64]
    whole: Floats
    tokens: dict[str, list[Floats]]
    slip_at: dict[str, list[int]]
    """The first of the slip's tokens, or -1."""


def _turn(choice: Choice, model: LocalModel, work: Path) -> Turn:
    lines, unfinished = lines_of(choice, model, work), open_sentence([choice.text])
    read = entailment.load(Watcher())._tokens
    starts = [
        text[: text.index(slip) + len(slip)] if slip else ""
        for text, slip in zip(choice.drafts, choice.slips, strict=True)
    ]
    return Turn(
        fold=choice.seed % _FOLDS,
        labels=np.array(choice.labels),
        whole=np.array([sense.as_a_whole(line) for line in lines]),
        tokens={
            "written": [sense.as_written(line) for line in lines],
            "proofread": [sense.as_proofread(choice.text, line.text) for line in lines],
        },
        slip_at={
            "written": [model.count_tokens(f" {start}") - 1 if start else -1 for start in starts],
            # A model that reads both ways sees a slip coming.
            "proofread": [max(len(read(join_story([unfinished, s]))) - 2, 0) if s else -1 for s in starts],
        },
    )


def _examples(turn: Turn, part: str) -> tuple[Floats, Floats]:
    """Rows, and what each should score. Whole drafts are compared with the others of their turn."""
    if part == "whole":
        worth = (turn.labels > 0) + turn.labels / 4
        return turn.whole - turn.whole.mean(0), (worth - worth.mean()).astype(np.float32)
    # Drafts that begin alike have the same rows there, which count once.
    seen: dict[bytes, tuple[Floats, list[bool]]] = {}
    for rows, label, at in zip(turn.tokens[part], turn.labels, turn.slip_at[part], strict=True):
        first = 0 if label or part == "written" else at
        for place in range(first, len(rows) if label else min(at + _AROUND, len(rows)) * (at >= 0)):
            if place >= 0:
                seen.setdefault(rows[place].tobytes(), (rows[place], []))[1].append(not label and place >= at)
    width = turn.tokens[part][0].shape[1]
    return (
        np.array([row for row, _ in seen.values()], np.float32).reshape(-1, width),
        np.array([np.mean(wrong) for _, wrong in seen.values()], np.float32),
    )


def _fitted(turns: list[Turn], part: str, strong: int) -> list[Floats]:
    """Ridge regression: weights and a bias without each fold, and last with all."""
    examples = [_examples(turn, part) for turn in turns]
    rows, wanted = (np.concatenate(each) for each in zip(*examples, strict=True))
    folds = np.repeat([turn.fold for turn in turns], [len(own) for _, own in examples])
    middle, spread = rows.mean(0), rows.std(0) + 1e-6
    spread[:strong] /= _STRONG
    rows, wanted = (rows - middle) / spread, wanted - wanted.mean()
    squares = [own.T @ own for own in (rows[folds == fold] for fold in range(_FOLDS))]
    products = [rows[folds == fold].T @ wanted[folds == fold] for fold in range(_FOLDS)]
    fitted = []
    for square, product in zip([*squares, 0], [*products, 0], strict=True):
        penalised = sum(squares) - square + _PENALTIES[part] * np.eye(len(spread))
        weights = np.linalg.solve(penalised, sum(products) - product) / spread
        fitted.append(np.append(weights, -middle @ weights).astype(np.float32))
    return fitted


def _scores(turn: Turn, part: str, weights: Floats) -> Floats:
    if part == "whole":
        return turn.whole @ weights[:-1]
    return -np.array([sense.slips(rows, weights) for rows in turn.tokens[part]], np.float32)


def fit(drafts: Path = DRAFTS, work: Path = WORK) -> None:
    keep_states_in(work / "proofread")
    model = LocalModel(None, Watcher())
    turns = [_turn(choice, model, work) for choice in read_choices(drafts) if choice.labels]
    parts = {"whole": 2, "written": 1, "proofread": 0}
    fitted = {part: _fitted(turns, part, strong) for part, strong in parts.items()}
    unseen = [np.column_stack([_scores(t, p, fitted[p][t.fold]) for p in parts]) for t in turns]
    rows = np.concatenate([scores - scores.mean(0) for scores in unseen])
    shares = np.linalg.lstsq(rows, np.concatenate([_examples(turn, "whole")[1] for turn in turns]))[0]

    print(f"{len(rows)} drafts of {len(turns)} turns. The share that is sound, of:")
    print(f"  any draft {np.mean([np.mean(turn.labels > 0) for turn in turns]):.1%}")
    for name, merits in {
        "the likeliest": [turn.whole[:, 0] / turn.whole[:, 1] for turn in turns],
        "the storyteller's choice": [scores[:, :2] @ shares[:2] for scores in unseen],
        "the choice after proofreading": [scores @ shares for scores in unseen],
        "the best": [turn.labels for turn in turns],
    }.items():
        chosen = [turn.labels[np.argmax(merit)] for turn, merit in zip(turns, merits, strict=True)]
        print(f"  {name} {np.mean(np.array(chosen) > 0):.1%}")
    whole, written, proofread = (share * fitted[part][-1] for part, share in zip(parts, shares, strict=True))
    np.savez(sense.WEIGHTS, whole=whole[:-1], written=written, proofread=proofread)


if __name__ == "__main__":
    typer.run(fit)
