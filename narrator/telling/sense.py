"""Choosing among drafts for sense: from the states that writing them left behind, and by proofreading."""

from functools import cache
from pathlib import Path

import numpy as np

from narrator.models import Watcher
from narrator.models.local import entailment
from narrator.models.local.heads import Floats
from narrator.telling.sampling import Line
from narrator.telling.story import join_story, split_sentences

WEIGHTS = Path(__file__).with_name("sense.npz")
"""Fitted by training/storyteller/sense.py. The last of `written` and of `proofread` is a bias."""
_STORY_WORDS = 60


@cache
def _weights() -> dict[str, Floats]:
    with np.load(WEIGHTS) as weights:
        return dict(weights)


def as_written(line: Line) -> Floats:
    """A row for each token: its log-probability and the state after it."""
    return np.column_stack([line.scores[: len(line.states)], line.states]).astype(np.float32)


def as_a_whole(line: Line) -> Floats:
    """Each is a sum over tokens, so weights that were fitted on whole drafts also suit their beginnings."""
    likelihoods = [sum(line.scores), len(line.scores)]
    return np.concatenate([likelihoods, np.sum(line.states, axis=0)], dtype=np.float32)


def as_proofread(story: str, draft: str) -> Floats:
    """A row for each token of the open sentence and the draft, from the judge's model.

    It reads both ways and did not write the words, so it notices other slips than the storyteller.
    """
    finished, unfinished = split_sentences(story)
    said = " ".join(finished).split()
    if len(said) > _STORY_WORDS:
        said = [*said[: _STORY_WORDS // 3], *said[-2 * _STORY_WORDS // 3 :]]
    found = entailment.load(Watcher()).encode(" ".join(said) or "A story.", join_story([unfinished, draft]))
    return np.hstack([found.hypothesis[entailment.LAYER_18], found.hypothesis[entailment.LAYER_21]])


def slips(rows: Floats, weights: Floats) -> float:
    """A word that goes well does not make up for one that goes wrong."""
    return float(np.maximum(rows @ weights[:-1] + weights[-1], 0).sum())


def soundness(line: Line) -> float:
    """It compares drafts of one turn, whole or equally far grown."""
    return float(as_a_whole(line) @ _weights()["whole"]) - slips(as_written(line), _weights()["written"])


def proofread_soundness(line: Line, story: str) -> float:
    """Better, but it takes a pass of the judge's model."""
    return soundness(line) - slips(as_proofread(story, line.text), _weights()["proofread"])


def likelihood(line: Line) -> float:
    return float(np.mean(line.scores))
