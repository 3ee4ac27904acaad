"""Keeping the judge's features on disk, so that a stopped run goes on and a second one needs no model time.

Empty the folder after a change to the models, to narrator/judging/features.py or to its prompt.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from narrator.judging import features
from narrator.judging.features import Passage
from narrator.judging.heads import Features

Extractor = Callable[[Any, Passage | str], Features]


def keep_features_in(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("shown", "named", "form"):
        setattr(features, name, _kept(getattr(features, name), folder))


def file_for(name: str, passage: Passage | str, folder: Path) -> Path:
    return folder / f"{name}-{hashlib.sha256(repr(passage).encode()).hexdigest()[:24]}.npz"


def _kept(extract: Extractor, folder: Path) -> Extractor:
    def kept(model: Any, passage: Passage | str) -> Features:
        path = file_for(extract.__name__, passage, folder)
        if not path.exists():
            np.savez(part := folder / "part.npz", **extract(model, passage))
            part.replace(path)
        with np.load(path) as arrays:
            return dict(arrays)

    return kept
