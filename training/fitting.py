"""Fitting and saving linear heads on the entailment model's states. Needs scikit-learn."""

from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from narrator.models.local import heads
from narrator.models.local.heads import Features, Floats, Head

FOLDS = 5
Numbers = NDArray[np.int64]


def stacked(found: Sequence[Features], names: Mapping[str, float]) -> Features:
    return {name: np.stack([each[name] for each in found]) for name in names}


def part(found: Features, rows: Numbers) -> Features:
    return {name: values[rows] for name, values in found.items()}


def fit(
    found: Features,
    labels: Numbers,
    shares: Mapping[str, float],
    freedom: float,
    weights: Floats | None = None,
) -> Head:
    """Ridge-penalised logistic regression, with the scaling of each feature folded into its weights.

    `shares` gives each feature's part in it, whatever its width. Without the rows' `weights`, every
    label weighs the same in all.
    """
    means = {name: found[name].mean(axis=0) for name in shares}
    scales = {
        name: share / (found[name].std(axis=0) + 1e-6) / np.sqrt(found[name].shape[1])
        for name, share in shares.items()
    }
    table = np.hstack([(found[name] - means[name]) * scales[name] for name in shares]).astype(np.float32)
    model = LogisticRegression(C=freedom, max_iter=500, class_weight="balanced" if weights is None else None)
    model.fit(table, labels, weights)
    blocks = np.split(model.coef_.T, np.cumsum([len(scale) for scale in scales.values()])[:-1])
    folded = {name: block * scales[name][:, None] for name, block in zip(shares, blocks, strict=True)}
    return Head(folded, model.intercept_ - sum(means[name] @ folded[name] for name in shares))


def held_out(fitter: Callable[[Numbers], Head], found: Features, groups: Sequence[str]) -> Floats:
    """Each row's scores from a head that saw nothing of the row's group."""
    folds = list(GroupKFold(FOLDS).split(groups, groups=groups))
    scores = np.concatenate([fitter(seen).scores(part(found, unseen)) for seen, unseen in folds])
    return scores[np.argsort(np.concatenate([unseen for _, unseen in folds]))]


def save(fitted: Mapping[str, Head], package: str) -> None:
    arrays = {
        f"{name}.{feature}": np.asarray(values, np.float32)
        for name, head in fitted.items()
        for feature, values in {**head.weights, heads.BIAS: head.bias}.items()
    }
    np.savez_compressed(str(files(package) / heads.FILE), **arrays)
