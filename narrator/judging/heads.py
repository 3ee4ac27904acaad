"""The fitted weights that turn the models' states into chances. `benchmarks/judge_fit.py` makes them."""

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
FILE = files("narrator.judging") / "heads.npz"
BIAS = "bias"


@dataclass(frozen=True)
class Head:
    """A linear map, with a matrix of weights [width, output] for each feature that it uses."""

    weights: Features
    bias: Floats

    def scores(self, features: Features) -> Floats:
        return sum((features[name] @ weights for name, weights in self.weights.items()), self.bias)


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def fingerprint() -> str:
    return f"{zlib.crc32(FILE.read_bytes()):08x}"


@cache
def load() -> dict[str, Head]:
    """Every head by name. The file's arrays are called HEAD.FEATURE and HEAD.bias."""
    parts: dict[str, dict[str, Floats]] = {}
    with np.load(io.BytesIO(FILE.read_bytes())) as arrays:
        for key in arrays:
            head, _, feature = key.partition(".")
            parts.setdefault(head, {})[feature] = arrays[key]
    return {name: Head(bias=weights.pop(BIAS), weights=weights) for name, weights in parts.items()}
