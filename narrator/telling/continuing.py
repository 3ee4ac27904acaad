"""Telling on a model in this process, which goes on with the game's script."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from math import log

from narrator.judging import Judge
from narrator.models import Continuer, Drafts
from narrator.safety import SafetyCheck
from narrator.telling import script
from narrator.telling.brief import Brief
from narrator.telling.checks import fault
from narrator.telling.directions import directions
from narrator.telling.plot import Plot, SoFar
from narrator.telling.sampling import Batch, Line, sample
from narrator.telling.sense import likelihood, proofread_soundness, soundness
from narrator.telling.stock import repaired
from narrator.telling.story import join_story, split_sentences
from narrator.telling.style import Shape
from rules import Mood

_WIDTH = 10  # more drafts make more sense, and take longer
_PROOFREAD = 3  # more choose no better
_FIRST_BATCH = Batch(_WIDTH, 0.5, merit=soundness)
# When every draft fails they were too alike, or kept off a card.
_RETRIES = (Batch(_WIDTH, 0.7, urge=1), Batch(_WIDTH, 0.9, urge=6))
_OPENING_TOKENS = 10  # the hero and the want, which the choice of drafts would make the same every time
_ASIDE_CHANCE = 0.3  # asides were rare in training, so the model understates them
_MOST_ENDINGS = 14  # about two batches
_TITLE_TOKENS = 16
_ROOM = 900  # tokens of script; the rest of the model's cache is for the drafts
_STRIDE = 6  # old pieces are forgotten this many at a time, so that the cache stays good for several turns


class Continuing:
    def __init__(self, model: Continuer, safety: SafetyCheck, judge: Judge) -> None:
        self._model, self._safety, self._judge = model, safety, judge

    def turns(self, brief: Brief, count: int) -> list[tuple[str, bool]]:
        """Passing turns, best first, and whether any of their words were forced."""
        # Weeding leaves drafts that begin alike, which is no good for a choice of ideas.
        first = _FIRST_BATCH if self._model.is_trained and count == 1 else replace(_FIRST_BATCH, merit=None)
        batches = (self._ranked(brief, batch) for batch in (first, *_RETRIES))
        if brief.ending:
            told = self._ending(chain.from_iterable(batches), brief.ending, brief.so_far.text)
        else:
            told = next(filter(None, (list(islice(batch, count)) for batch in batches)), [])
        if told:
            return [(text, False) for text in told]
        plain = self._ranked(replace(brief, cards=(), shape="sentence"), _RETRIES[-1])
        turns = (repaired(split_sentences(text)[0][0], brief) for text in plain)
        return [(turn, True) for turn in islice(filter(None, turns), count)]

    def _ranked(self, brief: Brief, batch: Batch) -> Iterator[str]:
        """Reading for harm is slow, so it waits until a draft is wanted."""
        lines = self.drafts(brief, batch)
        ranked = sorted(lines, key=soundness if self._model.is_trained else likelihood, reverse=True)
        if self._model.is_trained and len(ranked) > 1:
            self._judge.prepare()  # so that the user sees its download
            merit = partial(proofread_soundness, story=brief.so_far.text)
            ranked[:_PROOFREAD] = sorted(ranked[:_PROOFREAD], key=merit, reverse=True)
        return (line.text for line in ranked if not self._safety.harm(line.text, brief.so_far.unfinished))

    def _ending(self, drafts: Iterator[str], mood: Mood, story: str) -> list[str]:
        """As a player would, it thinks whether an ending will do before it says it."""
        merits: dict[str, tuple[bool, bool, bool]] = {}
        for text in islice(drafts, _MOST_ENDINGS):
            verdict = self._judge.check(text, mood, story)
            suits, settles = verdict.verdict == "match", verdict.settles is not False
            merits[text] = suits, verdict.verdict == "unsure", settles
            if suits and (settles or len(merits) >= _WIDTH):
                break
        return sorted(merits, key=merits.__getitem__, reverse=True)[:1]

    def drafts(self, brief: Brief, batch: Batch) -> list[Line]:
        if brief.new_hero and not batch.urge:
            batch = replace(batch, dealt=_OPENING_TOKENS)
        with self._model.continuing(self.turn_script(brief)) as drafts:
            return sample(drafts, brief, lambda text: not fault(text, brief), batch)

    def turn_script(self, brief: Brief) -> list[str]:
        so_far = brief.so_far
        if brief.ending:
            plot = so_far.plot.sentence if so_far.plot else ""
            cue = script.ending_cue(brief.ending, brief.voice, plot, so_far.unfinished)
        else:
            cards = [script.label(card) for card in brief.cards]
            cue = script.turn_cue(
                cards, brief.voice, brief.shape, so_far.unfinished, late=brief.late, hero=brief.new_hero
            )
        return [*self._script(brief), cue]

    def plot(self, brief: Brief) -> str:
        with self._model.continuing([*self._script(brief), script.PLOT]) as drafts:
            if self._model.is_trained:
                scores, so_far = drafts.root.scores, brief.so_far
                if (first := drafts.spell(int(scores.argmax())).strip()) in (script.SAME, script.ASIDE):
                    return first
                aside = scores[drafts.tokens(f" {script.ASIDE}")[0]]
                if aside > log(_ASIDE_CHANCE) and so_far.plot and so_far.may_end_in_aside:
                    return script.ASIDE
            # Nobody is shown this line, so it need not keep to the level.
            return _remark(drafts, replace(brief, level="fluent"), lambda text: bool(Plot.read(text)))

    def question(self, brief: Brief) -> str:
        with self._model.continuing([*self._script(brief), script.QUESTION]) as drafts:
            return _remark(drafts, brief, lambda text: text.endswith("?"))

    def title(self, brief: Brief) -> str:
        # Every word of a title has a capital, so its words are checked afterwards.
        with self._model.continuing([*self._script(brief), script.TITLE]) as drafts:
            return _likeliest_words(drafts)

    def _script(self, brief: Brief) -> list[str]:
        """The first piece, and as many of the latest as there is room for."""
        so_far, model = brief.so_far, self._model
        parts = [] if model.is_trained else [directions().example_script]
        parts.append(script.heading(brief.level, once=so_far.once))
        first, *rest = _parts_by_piece(so_far) or [[]]
        sizes = [model.count_tokens("".join(piece)) for piece in [[*parts, *first], *rest]]
        forgotten = 0
        while forgotten < len(rest) - 1 and sizes[0] + sum(sizes[forgotten + 1 :]) > _ROOM:
            forgotten = min(forgotten + _STRIDE, len(rest) - 1)
        if forgotten and (plot := replace(so_far, notes=so_far.notes[: forgotten + 1]).plot):
            first = [*first[:2], script.PLOT, script.line(plot.sentence)]
        return [*parts, *first, *(part for piece in rest[forgotten:] for part in piece)]


def _parts_by_piece(so_far: SoFar) -> list[list[str]]:
    told, parts = script.ONCE if so_far.once else "", []
    for piece, note in zip(so_far.pieces, so_far.notes, strict=True):
        cards = [script.label(card) for card in piece.cards]
        if piece.voice:
            shape: Shape = "open" if split_sentences(piece.text)[1] else "sentence"
            cue = script.turn_cue(cards, piece.voice, shape, split_sentences(told)[1])
        else:
            cue = script.person_cue(cards)
        parts.append([cue, script.line(piece.text), *((script.PLOT, script.line(note)) if note else ())])
        told = join_story([told, piece.text])
    return parts


def _remark(drafts: Drafts, brief: Brief, is_done: Callable[[str], bool]) -> str:
    lines = sample(drafts, brief.for_a_remark(), is_done, Batch(width=1, temperature=0))
    return lines[0].text if lines else ""


def _likeliest_words(drafts: Drafts) -> str:
    text, draft = "", drafts.root
    for _ in range(_TITLE_TOKENS):
        token = int(draft.scores.argmax())
        if drafts.spell(token) == script.STOP:
            return text.strip()
        text += drafts.spell(token)
        (draft,) = drafts.extend([(draft, token)])
    return ""
