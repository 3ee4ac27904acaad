"""What the entailment model makes of an ending, as the numbers that the heads are fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from narrator.english import corrected_text
from narrator.judging.craft import FEELING_NAMES, WrittenEnding
from narrator.judging.passages import first_and_last, last_turn, left_open, without_sign_off
from narrator.models.local.entailment import LAYER_12, LAYER_15, LAYER_18, LAYER_21, Entailer
from narrator.models.local.heads import Features, Floats
from rules import MOODS, Mood

# The heads must be fitted again after any change to this file, or to the names of feelings in craft.toml.
ENDING_WORDS = 60
_STORY_WORDS = 50
_OPENING_WORDS = 16
# One claim names every mood. The state at each name holds how well the ending bears that name out.
_CLAIM = "It is happy, sad, scary and surprising."
_MOOD_TOKENS = [2, 4, 6, 8]
_FEELINGS = dict(zip(MOODS, ("joy", "sadness", "fear", "surprise"), strict=True))


@dataclass(frozen=True)
class Passage:
    """The words that the model gets: spelling mended, and only so much of the story."""

    ending: str
    story: str

    @classmethod
    def of(cls, ending: str, story: str) -> "Passage":
        mended = without_sign_off(corrected_text(ending, story))
        # Children leave out full stops, so a last full stop must count for nothing.
        return cls(mended.rstrip(". ") or mended, first_and_last(story, _STORY_WORDS))

    @property
    def opening(self) -> str:
        """The start of the sentence that the ending finishes."""
        return " ".join(left_open(self.story).split()[-_OPENING_WORDS:])


def alone(entailer: Entailer, passage: Passage) -> Features:
    """One pass over the ending, which the story's own mood cannot colour. `words` has a row for each word."""
    found = entailer.encode(passage.ending, _CLAIM, passage.opening)
    words = _by_word(found.text[LAYER_18], found.word_of, len(passage.ending.split()))
    names = WrittenEnding(passage.ending, passage.ending, "").named
    named = {FEELING_NAMES[name] for name, meant in names.items() if meant}
    return {
        "named": np.array([mood in named for mood in MOODS], np.float32),
        "moods": found.hypothesis[[LAYER_15, LAYER_18, LAYER_21]][:, _MOOD_TOKENS].ravel(),
        "claim": found.hypothesis[LAYER_18].mean(axis=0),
        "text": words.mean(axis=0),
        "closing": words[-len(last_turn(passage.ending).split()) :].mean(axis=0),
        "wording": found.text[[LAYER_12, LAYER_15]].mean(axis=1).ravel(),
        "last_word": found.text[[LAYER_12, LAYER_18], -1].ravel(),
        "words": words,
    }


def with_story(entailer: Entailer, passage: Passage) -> Features:
    """One pass with the ending as a claim about the story."""
    found = entailer.encode(passage.story, passage.ending)
    layers = [LAYER_12, LAYER_15, LAYER_18]
    story, ending = (_unit(states[layers]) for states in (found.text, found.hypothesis))
    echoes = (ending @ story.transpose(0, 2, 1)).max(axis=2)
    return {
        "sequel": found.hypothesis[layers].mean(axis=1).ravel(),
        "story": found.text[layers].mean(axis=1).ravel(),
        "summary": found.summary[layers].ravel(),
        "echo": np.concatenate([echoes.mean(axis=1), echoes.max(axis=1)]),
    }


def felt(entailer: Entailer, passage: Passage, mood: Mood) -> float:
    """The model's own log-odds, with no head, that somebody in the ending has this feeling."""
    return entailer.encode(passage.ending, f"The emotion is {_FEELINGS[mood]}.").entailment


def _unit(states: Floats) -> Floats:
    return np.asarray(states / np.maximum(np.linalg.norm(states, axis=-1, keepdims=True), 1e-6), np.float32)


def _by_word(tokens: Floats, word_of: Sequence[int], count: int) -> Floats:
    words = np.zeros((count, tokens.shape[1]), np.float32)
    np.add.at(words, list(word_of), tokens)
    return np.asarray(words / np.maximum(np.bincount(word_of, minlength=count), 1)[:, None], np.float32)
