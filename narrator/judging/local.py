"""Reading an ending with the entailment model on this machine and the heads fitted to it."""

import numpy as np

from narrator.judging import features
from narrator.judging.features import Passage
from narrator.judging.passages import phrases, without_sign_off
from narrator.judging.verdict import LABELS, Call, CardFit, Flaw, Label, Reading
from narrator.models import Download
from narrator.models.local import LocalModel, entailment, heads
from narrator.models.local.heads import Features, Floats, sigmoid, softmax
from rules import MOODS, Mood

# A wrong "no" hurts a child, so a mismatch needs far more certainty than a match.
MATCH_FROM = 0.4
MISMATCH_BELOW = 0.06
_PLAIN_BELOW = 0.15
FORMS: tuple[Flaw | None, ...] = (None, "unfinished", "announces", "message", "nonsense")
_WHOLE_FROM = 0.2
# Between these chances a finding is left untold.
_BELONGS = (0.25, 0.7)
_SETTLES = (0.1, 0.7)
STORY_SHARE = 0.4
_CLOSE, _FELT_WEIGHT = 1.2, 0.06
_SURPRISE, _NONE = LABELS.index("surprise"), LABELS.index("none")
_QUOTED_WHOLE = 26
_PACKAGE = "narrator.judging"


class LocalReader:
    """The storyteller's model has no part in it, so every local model judges alike."""

    limit = features.ENDING_WORDS

    def __init__(self, model: LocalModel) -> None:
        self._watcher = model.watcher
        self.identity = f"{model.name}-{heads.fingerprint(_PACKAGE)}"
        self.first_identity = f"local-{'both' if model.is_default else 'alone'}-8b430a72"

    def downloads(self) -> list[Download]:
        return entailment.MODEL.downloads()

    def prepare(self) -> None:
        Passage.of("thay went home", "")  # misspelt, to load the word lists
        entailment.load(self._watcher)

    def read(self, ending: str, story: str) -> Reading:
        passage, fitted = Passage.of(ending, story), heads.load(_PACKAGE)
        entailer = entailment.load(self._watcher)
        found = features.alone(entailer, passage)
        scores, each_mood = fitted["mood"].scores(found), fitted["each_mood"].scores(found)
        belongs = settles = None
        if passage.story:
            sequel = features.with_story(entailer, passage)
            scores += STORY_SHARE * (fitted["mood_in_story"].scores(sequel) - scores)
            each_mood += STORY_SHARE * (fitted["each_mood_in_story"].scores(sequel) - each_mood)
            belongs = _finding(fitted["belongs"].chance(sequel), *_BELONGS)
            settles = _finding(fitted["settles"].chance(sequel), *_SETTLES)
        second, first = scores.argsort()[-2:].tolist()
        if _NONE not in (first, second) and scores[first] - scores[second] < _CLOSE:
            # The heads know events best. A close call is often about what a character feels.
            one, other = (features.felt(entailer, passage, MOODS[each]) for each in (first, second))
            shift = _FELT_WEIGHT * (one - other) * np.array([1, -1])
            scores[[first, second]] += shift
            each_mood[[first, second]] += shift
        chances = softmax(scores)
        fits = sigmoid(fitted["card"].scores(card_features(chances, each_mood)))[:, 0]
        mood = LABELS[int(chances.argmax())]
        weights = fitted["quote"].scores({"text": found["words"]})
        cards = {}
        for card, fit in zip(MOODS, fits.tolist(), strict=True):
            verdict = call(fit, card, mood)
            # Mending keeps the count of words, so the pupil's own are found by their place.
            quote = _weightiest(ending, weights[:, LABELS.index(mood if verdict == "mismatch" else card)])
            cards[card] = CardFit(mood, verdict, fit, quote)
        return Reading(cards, flaw_in(fitted["form"].scores(found)), belongs, settles)


def card_features(chances: Floats, each_mood: Floats) -> Features:
    """A row for each card: its mood against the rest, against all but a surprise, and with no rival."""
    chances = np.maximum(chances, 1e-6)
    own, surprise = chances[: len(MOODS)], np.arange(len(MOODS)) == _SURPRISE
    rivals = np.maximum(chances.sum() - own, 1e-6)
    true_rivals = np.where(surprise, chances[_NONE], np.maximum(rivals - chances[_SURPRISE], 1e-6))
    columns = [np.log(own / rivals), np.log(own / true_rivals), each_mood, surprise]
    return {"card": np.stack(columns, axis=1).astype(np.float32)}


def call(fit: float, card: Mood, mood: Label) -> Call:
    if fit >= MATCH_FROM and mood != "none":
        return "match"
    return (
        "mismatch"
        if fit < (_PLAIN_BELOW if mood == "none" else MISMATCH_BELOW) and mood != card
        else "unsure"
    )


def flaw_in(scores: Floats) -> Flaw | None:
    chances = softmax(scores)
    return None if chances[0] >= _WHOLE_FROM else FORMS[1 + int(chances[1:].argmax())]


def _finding(chance: float, no_below: float, yes_from: float) -> bool | None:
    return False if chance < no_below else True if chance >= yes_from else None


def _weightiest(ending: str, weights: Floats) -> str:
    """The phrase whose words weigh most. `weights` has one for each word that was read."""
    whole = without_sign_off(ending).strip(' ,;:."“”')
    if whole and len(whole.split()) <= _QUOTED_WHOLE:
        return whole  # part of a twist, or of a scare, often has no mood at all
    best, most, start = "", -np.inf, 0
    for phrase in phrases(ending, _QUOTED_WHOLE):
        start = ending.index(phrase, start)
        first = ending.count(" ", 0, start)
        own = weights[first : first + phrase.count(" ") + 1]
        # Words of nothing are added, so that a very short phrase does not win by chance.
        weight = own.sum() / (len(own) + 8)
        if weight >= most:
            best, most = phrase, weight
        start += len(phrase)
    return best
