"""Fitted weights that turn the entailment model's states into chances. The scripts in training/ make them."""

import io
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Features = Mapping[str, Floats]
FILE = "heads.npz"
BIAS = "bias"


@dataclass(frozen=True)
class Head:
    """A linear map, with a matrix of weights [width, output] for each feature that it uses."""

    weights: Features
    bias: Floats

    def scores(self, features: Features) -> Floats:
        return sum((features[name] @ weights for name, weights in self.weights.items()), self.bias)

    def chance(self, features: Features) -> float:
        """For a head with one output."""
        return float(sigmoid(self.scores(features))[0])


def sigmoid(scores: Floats) -> Floats:
    return np.asarray(0.5 + np.tanh(scores / 2) / 2)


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def fingerprint(package: str) -> str:
    return f"{zlib.crc32((files(package) / FILE).read_bytes()):08x}"


@cache
def load(package: str) -> dict[str, Head]:
    """A package's heads by name. The file's arrays are called HEAD.FEATURE and HEAD.bias."""
    parts: dict[str, dict[str, Floats]] = {}
    with np.load(io.BytesIO((files(package) / FILE).read_bytes())) as arrays:
        for key in arrays:
            head, _, feature = key.partition(".")
            parts.setdefault(head, {})[feature] = arrays[key]
    return {name: Head(bias=weights.pop(BIAS), weights=weights) for name, weights in parts.items()}
