"""The model that reads meaning for the judge and the safety checks: does one text follow from another?"""

import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from narrator.models.base import Watcher
from narrator.models.local.download import HubFile, HubModel
from narrator.models.local.runtime import load_runtime, loading, open_session

# fmt: off
MODEL = HubModel("MoritzLaurer/deberta-v3-large-zeroshot-v2.0", "cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2", {
    "config.json": HubFile(1_019, "3b0a2a3fb311037ba72670d87cbd16f920581985178547a76936dfdb292e5271"),
    "tokenizer.json": HubFile(8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"),
    "model.safetensors":
        HubFile(870_176_356, "2031ec34340911b2cecf4f95f5e24db91b2a5d7ea0fa1e704e9cd6d61585e477"),
}, version=0)
# fmt: on

LAYER_12, LAYER_15, LAYER_18, LAYER_21, LAYER_24 = range(5)
"""Where each layer's states are in an `Encoding`."""
_FIRST, _SEPARATOR = 1, 2
_TOKENS = 320
_HEAD_SIZE, _BUCKETS, _FARTHEST = 64, 256, 511


@dataclass(frozen=True)
class Encoding:
    entailment: float
    """The log-odds that the hypothesis follows."""
    summary: NDArray[np.float32]
    """The states of the first token, which sums up the pair: [layer, width]."""
    text: NDArray[np.float32]
    """The states of the text's tokens: [layer, token, width]."""
    hypothesis: NDArray[np.float32]
    word_of: list[int]
    """For each of the text's tokens, the number of its word."""


class Entailer:
    """Safe across threads."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._session = open_session(folder / "model.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._busy = threading.Lock()

    def encode(self, text: str, hypothesis: str, before: str = "") -> Encoding:
        """One pass over `before`, `text` and `hypothesis`. What does not fit is dropped from the start."""
        with self._busy:
            claim = self._tokens(hypothesis)[: _TOKENS // 4]
            room = _TOKENS - len(claim) - 3
            own = [
                (number, token) for number, word in enumerate(text.split()) for token in self._tokens(word)
            ][-room:]
            premise = (self._tokens(before) + [token for _, token in own])[-room:]
            logits, states = self._run([_FIRST, *premise, _SEPARATOR, *claim, _SEPARATOR])
        end = 1 + len(premise)
        return Encoding(
            entailment=float(logits[0, 0] - logits[0, 1]),
            summary=states[:, 0],
            text=states[:, end - len(own) : end],
            hypothesis=states[:, end + 1 : -1],
            word_of=[number for number, _ in own],
        )

    def _tokens(self, text: str) -> list[int]:
        # A pupil who types "[SEP]" does not get the control token.
        return [token for token in self._tokenizer.encode(text, add_special_tokens=False).ids if token > 3]

    def _run(self, tokens: list[int]) -> list[NDArray[np.float32]]:
        embedded = self._embeddings[tokens].astype(np.float32)
        places = np.arange(len(tokens))
        buckets = _bucket(places[:, None] - places)
        pairs = buckets - buckets.min()
        heads = embedded.shape[1] // _HEAD_SIZE
        inputs = {
            "embedded": embedded,
            "distances": np.arange(buckets.min(), buckets.max() + 1, dtype=np.int64),
            "from_query": np.tile(pairs, (heads, 1, 1)),
            "from_key": np.tile(pairs.T, (heads, 1, 1)),
        }
        return list(self._session.run(["logits", "states"], inputs))


def _bucket(distances: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each distance's row in the model's table: exact when near, logarithmic when far."""
    near = _BUCKETS // 2
    size = np.abs(distances)
    far = np.ceil(np.log(np.maximum(size, near) / near) / np.log(_FARTHEST / near) * (near - 1)) + near
    return np.asarray(np.sign(distances) * np.where(size <= near, size, far) + _BUCKETS, dtype=np.int64)


_lock = threading.Lock()
_loaded: list[Entailer] = []


def load(watcher: Watcher) -> Entailer:
    """The one copy in this process, fetched if need be. Raises ModelError."""
    with _lock:
        if not _loaded:
            load_runtime()
            from narrator.models.local.deberta import convert

            with loading(folder := MODEL.folder(watcher, convert)):
                _loaded.append(Entailer(folder))
        return _loaded[0]
