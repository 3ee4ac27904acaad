"""The labelled endings that the judge is fitted and tested on, and which are which."""

import json
import zlib
from pathlib import Path
from typing import Any, Literal

ENDINGS = Path(__file__).parent / "endings"
Part = Literal["fit", "test"]
Row = dict[str, Any]


def _rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def child_style(part: Part) -> list[Row]:
    """Model-written and model-labelled."""
    return _rows(ENDINGS / f"{part}.jsonl")


def forms() -> list[Row]:
    """For fitting: texts that are no ending, and endings that look like them. Model-labelled."""
    return _rows(ENDINGS / "forms.jsonl")


def alm(path: Path, part: Part) -> list[Row]:
    """From Cecilia Ovesdotter Alm's affect corpus. About a third of the tales are kept for testing."""
    return [row for row in _rows(path) if (zlib.crc32(row["tale"].encode()) % 3 == 0) == (part == "test")]
