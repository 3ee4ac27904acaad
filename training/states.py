"""Keeping the entailment model's states on disk, so that a stopped run goes on and no pass is made twice.

Each pass is filed under its tokens, so the folder stays right after any change but one to the model itself.
"""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from narrator.models.local import entailment


def keep_states_in(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    run, open_session = entailment.Entailer._run, cache(entailment.open_session)

    class Session:
        """Opened at the first pass that is not on disk."""

        def __init__(self, graph: Path) -> None:
            self._graph = graph

        def run(self, *arguments: Any) -> Any:
            return open_session(self._graph).run(*arguments)

    def kept(self: entailment.Entailer, tokens: list[int]) -> list[NDArray[np.float32]]:
        path = folder / f"{hashlib.sha256(repr(tokens).encode()).hexdigest()[:24]}.npz"
        if not path.exists():
            logits, states = run(self, tokens)
            np.savez(part := path.with_suffix(".part.npz"), logits=logits, states=states.astype(np.float16))
            part.replace(path)
        with np.load(path) as arrays:
            return [arrays["logits"], arrays["states"].astype(np.float32)]

    entailment.open_session = Session
    entailment.Entailer._run = kept
