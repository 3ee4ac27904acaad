"""Drawing several drafts of a line at once, from only the words that could pass the checks."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

from narrator.english import begins_familiar, missing_from
from narrator.models import Draft, Drafts
from narrator.telling.brief import Brief
from narrator.telling.checks import is_misnamed, length_fault, repeats, word_fault, wrong_article
from narrator.telling.habits import is_by_heart, is_worn
from narrator.telling.script import STOP
from rules import Card

_LIKELY = 16  # tokens considered after each draft
_FAR_FETCHED = 4.0  # a draft is given up if every token that fits is this much less likely than the best
_PATIENCE = 3  # steps to wait for the other drafts, once half are done
_FREE_CHOICE = -1.0  # no token is likelier than this
_WEED_EVERY = 4  # steps
_FAR_BEHIND = 0.1  # in merit, which is about the chance of being sound
_PIECE = re.compile(r"[.!?,-]|'[a-z]+| ?[^\W\d_]+")
_LAST_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*$")


@dataclass(frozen=True)
class Line:
    text: str = ""
    scores: tuple[float, ...] = ()
    """The log-probability of each token."""
    states: tuple[NDArray[np.float32], ...] = ()


@dataclass(frozen=True)
class Batch:
    width: int
    temperature: float
    urge: float = 0
    """Added to the log-probability of each card's name until it is said."""
    merit: Callable[[Line], float] | None = None
    """If given, the weaker drafts give way to forks of the better as they grow."""
    dealt: int = 0
    """For this many tokens, where the model has a free choice, every draft leans the same random way."""


def sample(drafts: Drafts, brief: Brief, is_done: Callable[[str], bool], batch: Batch) -> list[Line]:
    """Different lines. A draft that goes wrong gives its place to a fork of another."""
    width = batch.width
    noise = np.random.default_rng(brief.chance(f"noise {batch.urge}").getrandbits(64))
    growing, done = [(Line(), drafts.root)] * width, dict[str, Line]()
    steps_left = 2 * brief.most_words
    leaning = noise.gumbel(size=len(drafts.root.scores)) if batch.dealt else None
    while growing and steps_left:
        chosen: list[tuple[Line, Draft, int]] = []
        failed = 0
        for line, draft in growing:
            is_dealt = len(line.scores) < batch.dealt and draft.scores.max() < _FREE_CHOICE
            missing = missing_from(line.text, brief.cards)
            tokens = _candidates(drafts, draft, missing, batch, noise, leaning if is_dealt else None)
            token = _next_token(drafts, tokens, line.text, brief, is_done)
            if token is None:
                failed += 1
            elif drafts.spell(token) == STOP:
                done[line.text] = Line(
                    line.text.strip(), (*line.scores, float(draft.scores[token])), line.states
                )
            else:
                chosen.append((line, draft, token))
        if not chosen:
            break
        # Drafts that still agree share their place in the batch.
        steps = {(line.text, token): (draft, token) for line, draft, token in chosen}
        grown = dict(zip(steps, drafts.extend(list(steps.values())), strict=True))
        growing = [
            _longer(line, draft, token, drafts, grown[line.text, token]) for line, draft, token in chosen
        ]
        growing += [growing[noise.integers(len(growing))] for _ in range(failed)]
        if batch.merit and len(growing[0][0].scores) % _WEED_EVERY == 0:
            growing = _weeded(growing, brief, batch.merit)
        steps_left = min(steps_left - 1, _PATIENCE if 2 * len(done) >= width else steps_left)
    return list(done.values())


def _weeded(
    growing: list[tuple[Line, Draft]], brief: Brief, merit: Callable[[Line], float]
) -> list[tuple[Line, Draft]]:
    """Those far behind give way. Rivals have as many cards to come, or putting a card off would pay."""
    rivals = defaultdict[int, list[tuple[float, Line, Draft]]](list)
    for line, draft in growing:
        rivals[len(missing_from(line.text, brief.cards))].append((merit(line), line, draft))
    weeded: list[tuple[Line, Draft]] = []
    for group in rivals.values():
        group.sort(key=lambda each: -each[0])
        kept = [(line, draft) for own, line, draft in group if own >= group[0][0] - _FAR_BEHIND]
        weeded += islice(cycle(kept), len(group))
    return weeded


def _longer(line: Line, draft: Draft, token: int, drafts: Drafts, grown: Draft) -> tuple[Line, Draft]:
    states = line.states if grown.state is None else (*line.states, grown.state)
    return Line(line.text + drafts.spell(token), (*line.scores, float(draft.scores[token])), states), grown


def _candidates(
    drafts: Drafts,
    draft: Draft,
    missing: Sequence[Card],
    batch: Batch,
    noise: np.random.Generator,
    leaning: NDArray[np.float64] | None,
) -> list[int]:
    """The likely tokens, in the order that they are drawn."""
    every = draft.scores.copy()
    for card in missing:
        every[drafts.tokens(f" {card.name}")[0]] += batch.urge
    likely = np.argpartition(-every, _LIKELY)[:_LIKELY]
    likely = likely[every[likely] > every.max() - _FAR_FETCHED]
    luck = noise.gumbel(size=len(likely)) * batch.temperature if leaning is None else leaning[likely]
    return [int(token) for token in likely[np.argsort(-(every[likely] + luck))]]


def _next_token(
    drafts: Drafts, candidates: list[int], text: str, brief: Brief, is_done: Callable[[str], bool]
) -> int | None:
    for token in candidates:
        piece = drafts.spell(token)
        if is_done(text.strip()) if piece == STOP else _may_follow(text, piece, brief):
            return token
    # However much the model would like to write Nibbles, the child's hamster is Nibbels.
    start = _last_word(text, brief)[0]
    names = sorted(name for name in brief.names if start and name.startswith(start) and name != start)
    return drafts.tokens(names[0].removeprefix(start))[0] if names and start not in brief.names else None


def _may_follow(text: str, piece: str, brief: Brief) -> bool:
    if not _PIECE.fullmatch(piece):
        return _spells_card(text + piece, brief)
    if not text and piece[0] != " ":
        return piece == "," and bool(brief.so_far.unfinished)
    word, begins = _last_word(text, brief)
    ends_word = not piece[0].isalpha() and piece[0] != "'"
    if word and ends_word and word_fault(word, begins, brief) and not _spells_card(text, brief):
        return False
    if ends_word and (length_fault((text + piece).strip(), brief) or repeats(text, brief)):
        return False
    if piece in ".!?" and is_by_heart(text + piece, brief):
        return False
    if wrong_article(text + piece, brief) or is_worn(text + piece, brief):
        return False
    # The name comes after the person, so a draft must be stopped before it has to give it.
    if brief.new_hero not in text and is_misnamed(f"{text}{piece} called {brief.new_hero}", brief):
        return False
    start, begins = _last_word(text + piece, brief)
    lower = start.lower().removesuffix("'s")
    if not start or any(name.startswith(start.removesuffix("'s")) for name in brief.names):
        return True
    known = begins_familiar(lower, brief.level) or any(
        word.startswith(lower) for word in (*brief.card_words, *brief.said)
    )
    return (known and begins == start[0].isupper()) or _spells_card(text + piece, brief)


def _last_word(text: str, brief: Brief) -> tuple[str, bool]:
    """The letters that the text ends on, and whether they begin a sentence."""
    found = _LAST_WORD.search(text)
    if found is None:
        return "", False
    before = text[: found.start()].rstrip()
    return found[0], before[-1] in ".!?" if before else not brief.so_far.unfinished


def _spells_card(text: str, brief: Brief) -> bool:
    """A user's card may be called "R2-D2" or "PE kit"."""
    return any(
        text.endswith(f" {card.name[:length]}")
        for card in brief.cards
        for length in range(1, len(card.name) + 1)
    )
