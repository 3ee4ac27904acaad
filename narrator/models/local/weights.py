"""Reading a checkpoint one tensor at a time, so that conversion needs little memory."""

from pathlib import Path

import ml_dtypes  # noqa: F401 - teaches numpy bfloat16
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self._files: dict[str, Path] = {}
        for path in sorted(folder.glob("*.safetensors")):
            with safe_open(path, "np") as opened:
                self._files.update(dict.fromkeys(opened.keys(), path))

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> Floats:
        # Opened anew each time: a mapping left open keeps every page read so far in memory.
        with safe_open(self._files[name], "np") as opened:
            return np.asarray(opened.get_tensor(name), dtype=np.float32)
