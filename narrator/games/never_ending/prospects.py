"""How soon every possible hand can expect to finish, by value iteration on a simplified board.

A hand's prospect is the mean of DISCOUNT ** turns under best play. Discounting prizes a chance of a quick
finish above a good average, as a race does. The colours open on a turn are a bit mask.

The four spaces round any space have four colours. So with two players, the colour that I cover is usually
the one missing on my next turn, and a hand can plan when it will lay and when it will be free to swap.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from narrator.games.never_ending.hands import ACTION, BLUE, EMPTY, END, SORTS, WILD, Tally, minus, plus
from rules.games.never_ending import HAND

DISCOUNT = 0.78
ANY_COLOUR = 0b1111

_MASKS = range(ANY_COLOUR + 1)
_BAG = np.array([0.1625, 0.1625, 0.1625, 0.1625, 0.12, 0.04, 0.08, 0.11])
# Three colours are usually open, and fewer at an edge or a bend.
_OPEN = np.array([(0, 0.13 / 4, 0.42 / 6, 0.45 / 4, 0)[mask.bit_count()] for mask in _MASKS])
_COMES_BACK = 0.6
"""How often the rival answers with one picture card, which leaves my last space beside theirs."""
_SWEEPS = 16


def fits(sort: int, mask: int) -> bool:
    return sort == WILD or bool(mask >> sort & 1)


def _open_after(comes_back: float) -> NDArray[np.float64]:
    """For each colour of space just covered, the chance of each mask on my next turn."""
    lacking = np.array([[not fits(colour, mask) for mask in _MASKS] for colour in range(ACTION)])
    # Of the masks of one size, this share lacks a given colour.
    share = np.array([max(ACTION - mask.bit_count(), 1) / ACTION for mask in _MASKS])
    return np.asarray(_OPEN * (1 - comes_back + comes_back * lacking / share))


class Prospects:
    def __init__(self, comes_back: float) -> None:
        self._open_after = _open_after(comes_back)
        by_size = [[EMPTY]]
        for _ in range(HAND):
            by_size.append(sorted({plus(hand, sort) for hand in by_size[-1] for sort in SORTS}))
        self._row = {hand: row for row, hand in enumerate(hand for hands in by_size for hand in hands)}
        self._anywhere = np.zeros(len(self._row))
        self._facing = np.zeros((len(self._row), len(_MASKS)))
        self._laying = np.zeros((len(self._row), len(SORTS)))
        for size in range(1, HAND + 1):
            self._solve(by_size[size - 1], by_size[size], size)

    def of(self, hand: Tally) -> float:
        """Before a turn on a board not yet known."""
        return float(self._anywhere[self._row[hand]])

    def facing(self, hand: Tally, mask: int) -> float:
        """Before a turn with these colours open."""
        return float(self._facing[self._row[hand], mask])

    def mean_facing(self, hands: Sequence[Tally]) -> list[float]:
        """The same for every mask, averaged over several hands."""
        return list(map(float, self._facing[[self._row[hand] for hand in hands]].mean(axis=0)))

    def laying(self, hand: Tally, sort: int) -> float:
        """Just after laying a card of this sort, with an action if that is better."""
        return float(self._laying[self._row[hand], sort])

    def _rows(self, table: list[list[Tally]]) -> NDArray[np.intp]:
        return np.array([[self._row[hand] for hand in hands] for hands in table])

    def _solve(self, smaller: list[Tally], hands: list[Tally], size: int) -> None:
        """Laying leads to smaller hands, which are solved; swapping keeps the size, so it is iterated."""
        here = slice(self._row[hands[0]], self._row[hands[-1]] + 1)
        held = np.array(hands) > 0
        less = self._rows([[minus(h, sort) if h[sort] else smaller[0] for sort in SORTS] for h in hands])
        more = self._rows([[plus(hand, sort) for sort in SORTS] for hand in smaller])
        fitting = np.array([[size > 1 and fits(sort, mask) for mask in _MASKS] for sort in SORTS])

        covering = self._facing[: here.start] @ self._open_after.T
        choosing = covering.max(axis=1)  # an action or a wild may cover any colour
        self._laying[here, :ACTION] = covering[less[:, :ACTION], range(ACTION)] * held[:, :ACTION]
        self._laying[here, WILD] = choosing[less[:, WILD]] * held[:, WILD]
        for hand in hands:
            if hand[BLUE] and hand[ACTION] and size > 2:
                paired = choosing[self._row[minus(minus(hand, BLUE), ACTION)]]
                self._laying[self._row[hand], BLUE] = max(paired, self.laying(hand, BLUE))
        if size == 1:
            self._laying[here] = 0
        by_laying = (self._laying[here, :, None] * fitting).max(axis=1)
        may_swap = held[:, :ACTION].astype(int) @ fitting[:ACTION] == 0  # not by choice
        drawn_and_laid = (self._laying[more, list(SORTS)] * _BAG) @ fitting
        kept = less - self._row[smaller[0]]

        for _ in range(_SWEEPS * 3 if size == 1 else _SWEEPS):
            drawn_and_kept = self._anywhere[more]
            if size == 1:
                drawn_and_kept[:, END] = 1  # played at once
            drawing = drawn_and_laid + (drawn_and_kept * _BAG) @ ~fitting
            by_swapping = (drawing[kept] * held[:, :, None]).max(axis=1)
            self._facing[here] = DISCOUNT * np.maximum(by_laying, by_swapping * may_swap)
            if size == 1:
                self._facing[self._row[plus(EMPTY, END)]] = DISCOUNT
            self._anywhere[here] = self._facing[here] @ _OPEN


@cache
def prospects(*, two_players: bool) -> Prospects:
    return Prospects(_COMES_BACK if two_players else 0)
