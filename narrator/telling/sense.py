"""Choosing among drafts for sense, from the hidden states that writing them left behind."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from narrator.telling.sampling import Line

WEIGHTS = Path(__file__).with_name("sense.npy")
"""Fitted by training/storyteller/sense.py, on drafts labelled sound or not."""
LIKELIHOODS = 4
"""The first features, which come before the states."""


def features(line: Line) -> NDArray[np.float32]:
    scores = np.array(line.scores)
    likelihood = [scores.mean(), scores.min(), scores.sum(), len(scores)]
    return np.concatenate([likelihood, np.sum(line.states, axis=0)], dtype=np.float32)


@cache
def _weights() -> NDArray[np.float32]:
    return np.asarray(np.load(WEIGHTS), np.float32)


def soundest_first(lines: Sequence[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: -float(features(line) @ _weights()))


def likeliest_first(lines: Sequence[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: -float(np.mean(line.scores)))
