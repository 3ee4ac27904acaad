"""Hard play on the board: look three moves ahead (mine, the next player's, mine) and weigh both hands."""

from collections import Counter
from math import log
from random import Random
from statistics import fmean

from narrator.games.never_ending.hands import ACTION, END, SORTS, Tally, plus, sort_of, tally
from narrator.games.never_ending.prospects import ANY_COLOUR, DISCOUNT, fits, prospects
from rules import COLOURS, Action, Setup, without
from rules.games.never_ending import NeverEndingView

_GUESSES = 64
_RIVAL_NOW, _RIVAL_LATER = 1.2, 0.7
"""How much slowing the rival counts beside my own speed, on their next turn and the one after."""
_SPARE_WILD = 0.95
"""A wild kept can block or unblock later, which its prospect does not count."""
_SPARE_END = 0.995
"""A spare End goes after a spare Once card, because in the bag it may help a rival."""
_SURPRISE = 0.15
"""How often a reply is a wild or brings an action, and so ends somewhere that was not searched."""
_USUAL = 0b0111


def hard(setup: Setup, view: NeverEndingView, moves: list[Action], rng: Random) -> Action:
    return max(rng.sample(moves, len(moves)), key=_Lookahead(setup, view, rng).worth)


class _Lookahead:
    def __init__(self, setup: Setup, view: NeverEndingView, rng: Random) -> None:
        assert setup.board is not None and view.seat is not None
        self.deck, self.view, self.prospects = setup.deck, view, prospects(two_players=view.players == 2)
        self.neighbours = setup.board.neighbours
        self.colour = {space: COLOURS.index(c) for space, c in setup.board.colours.items() if c}
        self.filled = frozenset(space for space, _ in view.board)
        seen = (*view.hand, *view.gone, *(card for _, card in view.board))
        self.unseen = Counter(sort_of(self.deck[card]) for card in without(self.deck.ids, seen))
        rival = (view.seat + 1) % view.players
        lacking = {END, *(COLOURS.index(colour) for colour in view.lacking[rival])}
        pool = [sort for sort in self.unseen.elements() if sort not in lacking] or [ACTION]
        self.guesses = [self._guess(view.hand_sizes[rival], pool, rng) for _ in range(_GUESSES)]
        self.their_prospects = self.prospects.mean_facing(self.guesses)
        self.their_colours = Counter(
            sum(1 << c for c in range(len(COLOURS)) if guess[c]) for guess in self.guesses
        )
        self.rivals: dict[int, tuple[float, float]] = {}
        self.kept: dict[tuple[str, ...], Tally] = {}

    def _guess(self, size: int, pool: list[int], rng: Random) -> Tally:
        """A hand that the next player might hold. It has an End, since only then is it a threat."""
        sorts = [END] * bool(self.unseen[END])
        sorts += rng.choices(pool, k=size - len(sorts))
        return tuple(map(sorts.count, SORTS))

    def worth(self, move: Action) -> float:
        if move.cards not in self.kept:
            self.kept[move.cards] = tally(self.deck, without(self.view.hand, move.cards))
        kept = self.kept[move.cards]
        if not self.view.latest:
            return self._after_drawing(kept, None)
        filled = self.filled.union(move.spaces)
        spaces = self._open(move.spaces[-1] if move.spaces else self.view.latest, filled)
        mask = self._mask(spaces)
        rival, rival_lays = self._rival(mask)
        if move.kind == "swap":
            mine = self._after_drawing(kept, mask) * (_SPARE_END if self.deck[move.cards[0]].mood else 1)
        elif spaces and self.view.players == 2:
            replies = [self._after_reply(kept, space, filled | {space}) for space in spaces]
            replied = fmean(replies, [self.unseen[self.colour[space]] + 0.01 for space in spaces])
            replied += _SURPRISE * (self.prospects.of(kept) - replied)
            mine = rival_lays * replied + (1 - rival_lays) * self.prospects.facing(kept, mask)
        else:
            mine = self.prospects.of(kept)
        mine *= _SPARE_WILD if move.kind == "wild" else 1
        return log(mine) - log(rival) * _RIVAL_NOW / (self.view.players - 1)

    def _after_drawing(self, kept: Tally, mask: int | None) -> float:
        total = 0.0
        for sort, count in self.unseen.items():
            hand = plus(kept, sort)
            laid = mask is not None and any(kept) and fits(sort, mask)
            total += count * (self.prospects.laying(hand, sort) if laid else self.prospects.of(hand))
        return total / self.unseen.total()

    def _after_reply(self, hand: Tally, reply: str, filled: frozenset[str]) -> float:
        spaces = self._open(reply, filled)
        usable = [space for space in spaces if hand[self.colour[space]]]
        if not usable or sum(hand) == 1:
            return self.prospects.facing(hand, self._mask(spaces))
        return max(
            DISCOUNT * self.prospects.laying(hand, self.colour[space]) * self._hindrance(space, filled)
            for space in usable
        )

    def _hindrance(self, latest: str, filled: frozenset[str]) -> float:
        mask = self._mask(self._open(latest, filled))
        return float((self._rival(_USUAL)[0] / self._rival(mask)[0]) ** _RIVAL_LATER)

    def _open(self, latest: str, filled: frozenset[str]) -> list[str]:
        return [space for space in self.neighbours[latest] if space not in filled]

    def _mask(self, spaces: list[str]) -> int:
        return sum({1 << self.colour[space] for space in spaces}) or ANY_COLOUR

    def _rival(self, mask: int) -> tuple[float, float]:
        """Facing these colours: the next player's prospect, and the chance that they lay a card."""
        if mask not in self.rivals:
            holds = sum(n for colours, n in self.their_colours.items() if colours & mask) / _GUESSES
            draws = sum(n for sort, n in self.unseen.items() if fits(sort, mask)) / self.unseen.total()
            lays = holds + (1 - holds) * draws if sum(self.guesses[0]) > 1 else 0
            self.rivals[mask] = (self.their_prospects[mask], lays)
        return self.rivals[mask]
