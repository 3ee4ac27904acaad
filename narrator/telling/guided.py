"""Telling a turn on a model that can continue a text: a beam search that only follows words that pass.

The story is the start of the model's own reply, so its words join the open sentence. Several drafts grow in
one batch, and those that reach the turn's goals (its cards, a full stop, a hand-over) are favoured.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from narrator.models.drafts import Continuer, Draft, Drafts
from narrator.telling.brief import Brief
from narrator.telling.checks import fault
from narrator.telling.guide import Guide
from narrator.telling.handover import HAND_OVERS
from narrator.telling.story import join_story
from prompts import render

_WIDTH = 6  # drafts in the batch: six cost a third more time than one
_NARROW = 4  # once every draft has reached its goals
_LIKELY = 14  # tokens considered after each draft, besides those that lead to a goal
_CHILDREN = 3
_OWN_CHOICE = 40  # a token less likely than this many others was not the model's idea, but forced
_FAR_FETCHED = -9.0  # a hand-over as unlikely as this is bad grammar
_NOISE = 0.35
_PATIENCE = 2  # steps to wait for a better turn after the first that passes
_TOKEN_COST = 1.1  # a typical token's, refunded so that longer turns can compete


@dataclass(frozen=True)
class _Line:
    text: str
    score: float = 0.0
    goals: int = 0
    pending: tuple[int, ...] = ()
    """The rest of a goal's words, once their first token is chosen."""
    forced: bool = False


def continue_story(model: Continuer, brief: Brief, lead_in: str = "") -> tuple[str, bool] | None:
    """A passing turn that begins with `lead_in`, and whether any of its words were forced."""
    memory = brief.memory
    earlier, last = memory.earlier[:-1], memory.earlier[-1:]
    name = "tell_begin" if not earlier else "tell_end" if brief.shape == "close" else "tell_continue"
    prompt = render(name, story=" ".join(earlier), direction=brief.direction)
    with model.continuing(prompt, join_story([*last, memory.unfinished, lead_in.lstrip(".")])) as drafts:
        best = _Search(drafts, brief, lead_in).run()
    return (best.text.strip(), best.forced or bool(lead_in)) if best else None


class _Search:
    def __init__(self, drafts: Drafts, brief: Brief, lead_in: str) -> None:
        self.drafts, self.brief, self.guide = drafts, brief, Guide(brief)
        self.start = _Line(lead_in, goals=self.guide.goals_met(lead_in))
        self.random = np.random.default_rng(brief.chance("noise").getrandbits(64))
        self.spellings: dict[str, list[int]] = {}
        self.stops = [self.tokens(mark)[0] for mark in ".,!?"]

    def tokens(self, text: str) -> list[int]:
        if text not in self.spellings:
            self.spellings[text] = self.drafts.tokens(text)
        return self.spellings[text]

    def run(self) -> _Line | None:
        beam = [(self.start, self.drafts.root)]
        passed: list[_Line] = []
        last_step = min(self.brief.most_words * 3 // 2, 90)
        for step in range(last_step + 1):
            complete = [line for line, draft in beam if self.is_complete(line, draft)]
            passed += [replace(line, score=line.score + _TOKEN_COST * step) for line in complete]
            if passed:
                last_step = min(last_step, step + _PATIENCE)
            growing = [(line, draft) for line, draft in beam if line not in complete]
            chosen = self.select(
                [child for line, draft in growing for child in self.children(line, draft)], step
            )
            if step >= last_step or not chosen:
                break
            grown = self.drafts.extend([(draft, token) for _, draft, token in chosen])
            beam = [(line, draft) for (line, _, _), draft in zip(chosen, grown, strict=True)]
        return max(passed, key=lambda line: line.score, default=None)

    def is_complete(self, line: _Line, draft: Draft) -> bool:
        if line.pending or not self.guide.may_stop(line.text):
            return False
        # A hand-over is only one if the model, too, expects more words.
        if self.brief.shape == "open" and np.exp(draft.scores[self.stops]).sum() > 0.15:
            return False
        return fault(line.text.strip(), self.brief) is None

    def children(self, line: _Line, draft: Draft) -> list[tuple[_Line, Draft, int]]:
        top = np.argpartition(-draft.scores, _OWN_CHOICE)[:_OWN_CHOICE]
        top = top[np.argsort(-draft.scores[top])]

        def grow(token: int, pending: tuple[int, ...]) -> _Line:
            text = line.text + self.drafts.spell(token)
            score = line.score + float(draft.scores[token])
            whole = text + "".join(map(self.drafts.spell, pending))
            forced = line.forced or bool(draft.scores[token] < draft.scores[top[-1]])
            return _Line(text, score, self.guide.goals_met(whole), pending, forced)

        if line.pending:
            return [(grow(line.pending[0], line.pending[1:]), draft, line.pending[0])]

        options: list[tuple[_Line, Draft, int]] = []
        for rank, token in enumerate(map(int, top)):
            if rank >= _LIKELY and options:
                break
            piece = self.drafts.spell(token)
            if (nudge := self.guide.weigh(line.text, piece)) is not None:
                child = grow(token, ())
                options.append(
                    (replace(child, score=child.score + nudge + _NOISE * self.random.gumbel()), draft, token)
                )
        options = sorted(options, key=lambda option: -option[0].score)[:_CHILDREN]

        for wanted in self.guide.wanted(line.text):
            spellings = sorted(
                map(self.tokens, wanted), key=lambda tokens: len(tokens) - draft.scores[tokens[0]]
            )
            for first, *rest in spellings[:2]:
                words = "".join(map(self.drafts.spell, [first, *rest]))
                if words.strip() in HAND_OVERS and draft.scores[first] < _FAR_FETCHED:
                    continue
                if (nudge := self.guide.weigh(line.text, words)) is not None:
                    child = grow(first, tuple(rest))
                    options.append((replace(child, score=child.score + nudge), draft, first))
        return options

    def select(self, options: list[tuple[_Line, Draft, int]], step: int) -> list[tuple[_Line, Draft, int]]:
        """The best few. A goal is worth more as the turn goes on, so it is reached where it fits best."""
        worth = min(2.0 + 0.3 * step, 9.0)
        options.sort(key=lambda option: len(option[0].pending) - option[0].score - worth * option[0].goals)
        settled = all(line.goals == len(self.guide.goals) for line, _, _ in options[:_NARROW])
        width = _NARROW if settled else _WIDTH
        chosen: dict[str, tuple[_Line, Draft, int]] = {}
        endings: Counter[tuple[str, ...]] = Counter()
        for option in options:
            line = option[0]
            # Drafts that have come to the same words would go on alike, and waste the batch.
            ending = (*re.findall(r"\w+|\S", line.text)[-3:], str(line.goals))
            if len(chosen) < width and line.text not in chosen and not endings[ending]:
                chosen[line.text] = option
                endings[ending] += 1
        return list(chosen.values())
