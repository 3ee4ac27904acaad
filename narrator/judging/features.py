"""What the two local models make of an ending, as the numbers that the heads are fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from narrator.english import corrected_text
from narrator.judging.passages import last_part, last_turn, left_open, without_sign_off
from narrator.models.local import LocalModel, entailment
from narrator.models.local.heads import Features, Floats
from prompts import render

# The heads must be fitted again after any change to this file or to the prompt.
ENDING_WORDS = 60
_STORY_WORDS = 40
_OPENING_WORDS = 16
_FEELINGS = [f"The emotion is {feeling}." for feeling in ("joy", "sadness", "fear", "surprise")]
_WHOLE = "This is a complete sentence from a story."
_ANSWERS = (" happy", " sad", " scary", " surprising", " neutral")
_LAYER_12, _LAYER_15, _LAYER_18 = range(3)


@dataclass(frozen=True)
class Passage:
    """The words that the models get: spelling mended, and only the end of the story."""

    ending: str
    story: str

    @classmethod
    def of(cls, ending: str, story: str) -> "Passage":
        return cls(without_sign_off(corrected_text(ending)), corrected_text(last_part(story, _STORY_WORDS)))

    @property
    def closing(self) -> "Passage":
        """From the last turn on, with the words before it counted as story."""
        last = last_turn(self.ending)
        earlier = self.ending.removesuffix(last)
        return Passage(last, last_part(f"{self.story} {earlier}".strip(), _STORY_WORDS)) if earlier else self

    @property
    def opening(self) -> str:
        """The start of the sentence that the ending finishes."""
        return " ".join(left_open(self.story).split()[-_OPENING_WORDS:])


def shown(model: LocalModel, passage: Passage) -> Features:
    """The language model reads moods that are shown, and reads the story too."""
    story = f"Story: {passage.story}\n" if passage.story else ""
    prompt = render("judge_local", passage=f"{story}Ending: {passage.ending}")
    reading = model.read(prompt, "It feels", _ANSWERS)
    scores = np.array(reading.scores, np.float32)
    return {"answers": scores - scores.mean(), "state": reading.last}


def named(entailer: entailment.Entailer, ending: str) -> Features:
    """The entailment model reads moods that are named. `words` has a row for each word of the ending."""
    passes = [entailer.encode(ending, feeling) for feeling in _FEELINGS]
    tokens = np.mean([each.text[_LAYER_15] for each in passes], axis=0)
    return {
        "entailment": np.array([each.entailment for each in passes], np.float32),
        # Each hypothesis ends with the feeling's name and a full stop.
        "feelings": np.concatenate([each.hypothesis[_LAYER_18, -2] for each in passes]),
        "text": tokens.mean(axis=0),
        "words": _by_word(tokens, passes[0].word_of, len(ending.split())),
    }


def surprising(entailer: entailment.Entailer, ending: str) -> bool:
    return entailer.encode(ending, _FEELINGS[-1]).entailment > 0


def form(entailer: entailment.Entailer, passage: Passage) -> Features:
    """For telling an ending from a fragment or a message."""
    # Children leave out full stops, so a full stop must count for nothing.
    whole = entailer.encode(passage.ending.rstrip(". ") or passage.ending, _WHOLE, passage.opening)
    layers = [_LAYER_12, _LAYER_18]
    return {"whole": whole.text[layers].mean(axis=1).ravel(), "last_word": whole.text[layers, -1].ravel()}


def _by_word(tokens: Floats, word_of: Sequence[int], count: int) -> Floats:
    words = np.zeros((count, tokens.shape[1]), np.float32)
    np.add.at(words, list(word_of), tokens)
    return np.asarray(words / np.maximum(np.bincount(word_of, minlength=count), 1)[:, None], np.float32)
