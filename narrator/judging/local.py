"""Reading an ending with the models on this machine and the heads fitted to them."""

import numpy as np

from narrator.judging import features
from narrator.judging.features import Passage
from narrator.judging.passages import phrases
from narrator.judging.verdict import LABELS, Call, CardFit, Flaw, Label, Reading
from narrator.models import Download
from narrator.models.local import LocalModel, entailment, heads
from narrator.models.local.heads import Features, Floats, softmax
from rules import MOODS, Mood

# A wrong "no" hurts a child, so a mismatch needs far more certainty than a match.
MATCH_FROM = 0.55
MISMATCH_BELOW = 0.05
FORMS: tuple[Flaw | None, ...] = (None, "unfinished", "announces", "message", "nonsense")
_WHOLE_FROM = 0.35
_NEGLIGIBLE = 0.05
_SURPRISE, _NONE = LABELS.index("surprise"), LABELS.index("none")


class LocalReader:
    """The heads fit the default language model alone, so with any other the entailment model reads alone."""

    limit = features.ENDING_WORDS

    def __init__(self, model: LocalModel) -> None:
        self._model = model
        self._kind = "both" if model.is_default else "alone"
        self.identity = f"local-{self._kind}-{heads.fingerprint('narrator.judging')}"
        self.first_identity = self.identity

    def downloads(self) -> list[Download]:
        return [*(self._model.downloads() if self._model.is_default else []), *entailment.MODEL.downloads()]

    def prepare(self) -> None:
        passage = Passage.of("thay went home", "")  # misspelt, to load the word lists
        if self._model.is_default:
            features.shown(self._model, passage)  # reads the prompt's examples, which are then kept
        entailment.load(self._model.watcher)

    def read(self, ending: str, story: str) -> Reading:
        whole, fitted = Passage.of(ending, story), heads.load("narrator.judging")
        deciding = whole.closing
        chances, weights = self._moods(deciding)
        if deciding != whole and chances[_NONE] >= _NEGLIGIBLE:
            overall, all_weights = self._moods(whole)
            if chances[_NONE] > 0.5:
                deciding, weights = whole, all_weights
            chances = closing_first(chances, overall)
        # Mending keeps the count of words, so the pupil's own are found by their place.
        quotable = " ".join(ending.split()[len(whole.ending.split()) - len(deciding.ending.split()) :])

        entailer = entailment.load(self._model.watcher)
        flaw = flaw_in(fitted["form"].scores(features.form(entailer, whole)))
        odds = fitted[f"card_{self._kind}"].scores(card_features(chances))[:, 0]
        mood = LABELS[int(chances.argmax())]
        readings = {}
        for card, fit in zip(MOODS, (1 / (1 + np.exp(-odds))).tolist(), strict=True):
            verdict = call(fit, card, mood)
            # What comes after a surprise does not undo it.
            cut_off = (card, verdict) == ("surprise", "mismatch") and deciding != whole
            if cut_off and features.surprising(entailer, whole.ending):
                verdict, fit = "unsure", MISMATCH_BELOW
            quote = _weightiest(quotable, weights[:, LABELS.index(mood if verdict == "mismatch" else card)])
            readings[card] = CardFit(mood, verdict, fit, quote)
        return Reading(readings, flaw)

    def _moods(self, passage: Passage) -> tuple[Floats, Floats]:
        """Each label's chance, and each word's weight for each label."""
        found = dict(features.shown(self._model, passage)) if self._model.is_default else {}
        found |= features.named(entailment.load(self._model.watcher), passage.ending)
        fitted = heads.load("narrator.judging")
        chances = softmax(fitted[f"mood_{self._kind}"].scores(found))
        return chances, fitted["quote"].scores({"text": found["words"]})


def closing_first(closing: Floats, overall: Floats) -> Floats:
    """The closing words decide. So far as they have no mood, the whole ending does."""
    return np.asarray(np.where(np.arange(len(LABELS)) == _NONE, 0, closing) + closing[_NONE] * overall)


def card_features(chances: Floats) -> Features:
    """A row for each card. A surprise goes with any mood, so each is also weighed without that rival."""
    chances = np.maximum(chances, 1e-6)
    own, surprise = chances[: len(MOODS)], np.arange(len(MOODS)) == _SURPRISE
    rivals = np.maximum(chances.sum() - own, 1e-6)
    true_rivals = np.where(surprise, chances[_NONE], np.maximum(rivals - chances[_SURPRISE], 1e-6))
    columns = [np.log(own / rivals), np.log(own / true_rivals), surprise]
    return {"card": np.stack(columns, axis=1).astype(np.float32)}


def call(fit: float, card: Mood, mood: Label) -> Call:
    if fit >= MATCH_FROM and mood != "none":
        return "match"
    return "mismatch" if fit < MISMATCH_BELOW and mood != card else "unsure"


def flaw_in(scores: Floats) -> Flaw | None:
    chances = softmax(scores)
    return None if chances[0] >= _WHOLE_FROM else FORMS[1 + int(chances[1:].argmax())]


def _weightiest(ending: str, weights: Floats) -> str:
    """The phrase whose words weigh most. `weights` has one for each word that was read."""
    best, most, start = "", -np.inf, 0
    for phrase in phrases(ending):
        start = ending.index(phrase, start)
        first = ending.count(" ", 0, start)
        own = weights[first : first + phrase.count(" ") + 1]
        # Two words of nothing are added, so that a very short phrase does not win by chance.
        weight = own.sum() / (len(own) + 2)
        if weight >= most:
            best, most = phrase, weight
        start += len(phrase)
    return best
