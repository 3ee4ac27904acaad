"""Choosing among drafts for sense, from the hidden states that writing them left behind."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from narrator.telling.sampling import Line

WEIGHTS = Path(__file__).with_name("sense.npy")
"""Fitted by training/storyteller/sense.py, on drafts labelled sound or not."""
LIKELIHOODS = 2
"""The first features, which come before the states."""


def features(line: Line) -> NDArray[np.float32]:
    """Each is a sum over tokens, so weights that were fitted on whole drafts also suit their beginnings."""
    likelihoods = [sum(line.scores), len(line.scores)]
    return np.concatenate([likelihoods, np.sum(line.states, axis=0)], dtype=np.float32)


@cache
def _weights() -> NDArray[np.float32]:
    return np.asarray(np.load(WEIGHTS), np.float32)


def soundness(line: Line) -> float:
    """It compares drafts of one turn, whole or equally far grown."""
    return float(features(line) @ _weights())


def likelihood(line: Line) -> float:
    return float(np.mean(line.scores))
