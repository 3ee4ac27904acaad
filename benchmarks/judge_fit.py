"""Fit the local judge's heads on the fitting parts, and write narrator/judging/heads.npz.

python benchmarks/judge_fit.py --alm FOLDER --cache FOLDER

Needs scikit-learn. It never reads a test part. Its figures are from cross-validation, for choosing settings.
"""

import argparse
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from judge_cache import keep_features_in
from judge_data import Row, alm, child_style
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from narrator.judging import entailment, features, heads, local
from narrator.judging.features import Passage
from narrator.judging.heads import Features, Floats, Head, softmax
from narrator.judging.passages import last_part
from narrator.judging.reading import LABELS
from narrator.models import Watcher
from narrator.models.local import LocalModel
from narrator.text import one_line
from rules.cards import MOODS

# Each feature's share of a head's attention. The models' own scores carry best to new kinds of text.
BOTH = {"answers": 1.0, "state": 1.0, "entailment": 0.7, "feelings": 0.5}
ALONE = {"entailment": 0.7, "feelings": 1.0, "text": 1.0}
MOST_OF_A_LABEL = {"unanimous": 90, "agreed": 30}
FOLDS = 5

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]


def fitting_rows(folder: Path) -> list[Row]:
    rows = [{**row, "source": "child"} for row in child_style("fit")]
    for source, most in MOST_OF_A_LABEL.items():
        seen = Counter[str]()
        for row in sorted(alm(folder / f"alm_{source}.jsonl", "fit"), key=_shuffled):
            seen[row["label"]] += 1
            if seen[row["label"]] <= most:
                rows.append({**row, "source": source})
    return rows


def _shuffled(row: Row) -> int:
    return zlib.crc32(row["text"].encode())


def passage_of(row: Row) -> Passage:
    text = one_line(row["text"])
    ending = last_part(text, features.ENDING_WORDS)
    return Passage.of(ending, one_line(f"{row.get('story', '')} {text.removesuffix(ending)}"))


def stacked(found: Sequence[Features]) -> Features:
    return {name: np.stack([each[name] for each in found]) for name in found[0] if name != "words"}


def part(found: Features, rows: Mask | Numbers) -> Features:
    return {name: values[rows] for name, values in found.items()}


def fit(found: Features, labels: Numbers, shares: dict[str, float], freedom: float) -> Head:
    """Ridge-penalised logistic regression, with the scaling of each feature folded into its weights."""
    means = {name: found[name].mean(axis=0) for name in shares}
    scales = {
        name: share / (found[name].std(axis=0) + 1e-6) / np.sqrt(found[name].shape[1])
        for name, share in shares.items()
    }
    table = np.hstack([(found[name] - means[name]) * scales[name] for name in shares])
    model = LogisticRegression(C=freedom, class_weight="balanced", max_iter=500).fit(table, labels)
    blocks = np.split(model.coef_.T, np.cumsum([len(scale) for scale in scales.values()])[:-1])
    weights = {name: block * scales[name][:, None] for name, block in zip(shares, blocks, strict=True)}
    return Head(weights, model.intercept_ - sum(means[name] @ weights[name] for name in shares))


def held_out(fitter: Callable[[Numbers], Head], found: Features, groups: Sequence[str]) -> Floats:
    """Each row's scores from a head that saw nothing of its group."""
    folds = list(GroupKFold(FOLDS).split(groups, groups=groups))
    scores = np.concatenate([fitter(seen).scores(part(found, unseen)) for seen, unseen in folds])
    return scores[np.argsort(np.concatenate([unseen for _, unseen in folds]))]


def macro_f1(labels: Numbers, scores: Floats, rows: Mask) -> str:
    rows = rows & (labels < len(MOODS))
    score = f1_score(labels[rows], scores[rows].argmax(axis=1), labels=range(len(MOODS)), average="macro")
    return f"{score:.3f}"


def fit_moods(
    rows: list[Row], found: Features, shares: dict[str, float], freedom: float
) -> tuple[Head, Head]:
    """The head that reads the mood, and the one that turns its reading into each card's chance of fitting."""
    labels = np.array([LABELS.index(row["label"]) for row in rows])
    sources = np.array([row["source"] for row in rows])

    def fitter(seen: Mask | Numbers) -> Head:
        return fit(part(found, seen), labels[seen], shares, freedom)

    scores = held_out(fitter, found, [row.get("tale", row["text"]) for row in rows])
    chances = softmax(scores)
    cards = np.stack(
        [local.card_features(*pair)["card"] for pair in zip(chances, found["entailment"], strict=True)]
    )
    fits = np.array([[card in (row["label"], *row.get("also", ())) for card in MOODS] for row in rows])
    model = LogisticRegression(max_iter=500).fit(np.concatenate(cards), fits.ravel())
    card_head = Head({"card": model.coef_.T}, model.intercept_)

    fitting = model.predict_proba(np.concatenate(cards))[:, 1].reshape(fits.shape)
    calls = np.array(
        [
            [local.call(chance, card, LABELS[best]) for card, chance in zip(MOODS, row, strict=True)]
            for row, best in zip(fitting, scores.argmax(axis=1), strict=True)
        ]
    )
    child = sources == "child"
    across = np.where(child[:, None], fitter(~child).scores(found)[:, :4], fitter(child).scores(found)[:, :4])
    for source in dict.fromkeys(sources):
        own = sources == source
        right, wrong = calls[own][fits[own]], calls[own][~fits[own]]
        print(
            f"  {source:10} macro-F1 {macro_f1(labels, scores, own)},"
            f" fitted on the other writer only {macro_f1(labels, across, own)};"
            f" false mismatch {np.mean(right == 'mismatch'):.1%}, false match {np.mean(wrong == 'match'):.1%},"
            f" unsure {np.mean(right == 'unsure'):.1%} (wrong card {np.mean(wrong == 'unsure'):.1%})"
        )
    return fitter(np.arange(len(rows))), card_head


def save(fitted: dict[str, Head]) -> None:
    arrays = {
        f"{name}.{feature}": np.asarray(values, np.float32)
        for name, head in fitted.items()
        for feature, values in {**head.weights, heads.BIAS: head.bias}.items()
    }
    np.savez_compressed(str(heads.FILE), **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alm", type=Path, required=True, help="holds alm_unanimous and alm_agreed.jsonl")
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    keep_features_in(options.cache)
    model, entailer = LocalModel(None, Watcher()), entailment.load(Watcher())

    rows = fitting_rows(options.alm)
    passages = [passage_of(row) for row in rows]
    found = stacked([{**features.shown(model, p), **features.named(entailer, p)} for p in passages])
    fitted = {}
    for kind, shares, freedom in (("both", BOTH, 2.0), ("alone", ALONE, 5.0)):
        print(f"Moods, {kind}:")
        fitted[f"mood_{kind}"], fitted[f"card_{kind}"] = fit_moods(rows, found, shares, freedom)
    # Fitted on the mean of the tokens' states, so each word's own state gives its share of the score.
    fitted["quote"] = fit(found, np.array([LABELS.index(row["label"]) for row in rows]), {"text": 1.0}, 5.0)
    save(fitted)


if __name__ == "__main__":
    main()
