"""The labelled endings that the judge is fitted and tested on, and which are which."""

import json
import zlib
from pathlib import Path
from typing import Any, Literal

Row = dict[str, Any]


def rows_of(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def written(name: Literal["endings", "stories", "forms"]) -> list[Row]:
    """For fitting. Model-written and model-labelled."""
    return rows_of(Path(__file__).with_name(f"{name}.jsonl"))


def alm(folder: Path, name: Literal["unanimous", "agreed"], part: Literal["fit", "test"]) -> list[Row]:
    """From Cecilia Ovesdotter Alm's affect corpus. About a third of the tales are kept for testing."""
    rows = rows_of(folder / f"alm_{name}.jsonl")
    return [row for row in rows if (zlib.crc32(row["tale"].encode()) % 3 == 0) == (part == "test")]
