"""What the trained storyteller would say in story after story, or has learned by heart."""

import zlib
from functools import cache, lru_cache
from pathlib import Path
from random import Random

import numpy as np

from narrator.telling.brief import Brief
from narrator.telling.story import join_story, split_sentences
from narrator.text import words

TAUGHT = Path(__file__).with_name("taught.npy")
"""The fingerprints of the training games' long sentences. Written by training/storyteller/words.py."""
_LONG = 8  # words
_CLOSINGS = (
    "had never felt", "had never been", "had never seen", "was so surprised", "was too surprised",
    "was amazed", "was so happy", "shook with", "was too scared", "could not stop", "very sad", "sat down",
)  # fmt: skip
_ALLOWED_CLOSINGS = 4


def fingerprints(text: str) -> list[int]:
    """One for each long, finished sentence."""
    said = map(words, split_sentences(text)[0])
    return [zlib.crc32(" ".join(each).encode()) for each in said if len(each) >= _LONG]


@cache
def _taught() -> frozenset[int]:
    return frozenset(np.load(TAUGHT).tolist())


def is_by_heart(text: str, brief: Brief) -> bool:
    return not _taught().isdisjoint(fingerprints(join_story([brief.so_far.unfinished, text])))


@lru_cache(maxsize=16)  # asked at every token
def _withheld(deal: int | None, seed: int) -> frozenset[str]:
    return frozenset(_CLOSINGS).difference(Random(f"{deal} {seed}").sample(_CLOSINGS, _ALLOWED_CLOSINGS))


def is_worn(text: str, brief: Brief) -> bool:
    """Each ending is dealt a few of the favourite closing phrases, and must do without the rest."""
    return bool(brief.ending) and any(closing in text for closing in _withheld(brief.deal, brief.seed))
