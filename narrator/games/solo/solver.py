"""The exact solver for Solo Stories.

Only the colours in a hand decide where it can go, so the search runs on counts of them and is small.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from narrator.games.never_ending import ACTION, BLUE, Tally, minus, sort_of, tally
from rules import COLOURS, Action, Laid, Setup, without
from rules.games.never_ending import NeverEndingView

_Position = tuple[Tally, frozenset[str], str, Tally]
"""The hand, the spaces filled, the latest space, and how many cards of each colour are off the board."""


class Solver:
    def __init__(self, setup: Setup) -> None:
        assert setup.board is not None
        self.deck, self.board = setup.deck, setup.board
        self.easy = "easy" in setup.options
        self.colour = {space: COLOURS.index(c) for space, c in self.board.colours.items() if c}
        self.known: dict[_Position, int] = {}

    def left_over(self, hand: Sequence[str], laid: Laid = ()) -> int:
        """The fewest cards, an End aside, that perfect play is left with before it needs a swap."""
        laid = laid or ((self.board.centre, self.deck.of_kind("once")[0]),)
        on_board = tally(self.deck, (card for _, card in laid))
        off_board = tuple(self.deck.colour_counts[colour] - on_board[i] for i, colour in enumerate(COLOURS))
        return self._search((tally(self.deck, hand), frozenset(dict(laid)), laid[-1][0], off_board))

    def left_over_after(self, view: NeverEndingView, move: Action) -> float:
        """The same after a move, averaged over the bag if the move draws a card."""
        kept = without(view.hand, move.cards)
        if move.kind not in ("trade", "swap"):
            return self.left_over(kept, (*view.board, *zip(move.spaces, move.cards, strict=False)))
        bag = without(self.deck.ids, (*view.hand, *view.gone, *(card for _, card in view.board)))
        example = {sort_of(self.deck[card]): card for card in bag}
        counts = Counter(sort_of(self.deck[card]) for card in bag)
        return sum(
            n * self.left_over((*kept, example[sort]), view.board) for sort, n in counts.items()
        ) / len(bag)

    def _search(self, position: _Position) -> int:
        if position not in self.known:
            hand = position[0]
            best = sum(hand[:-1])
            floor = max(hand[ACTION] - hand[BLUE], 0) + sum(hand[ACTION + 1 : -1])
            for after in self._steps(position):
                best = min(best, self._search(after))
                if best <= floor:
                    break
            self.known[position] = best
        return self.known[position]

    def _steps(self, position: _Position) -> Iterator[_Position]:
        hand, filled, latest, off_board = position
        if sum(hand) < 2:
            return
        beside = self.board.neighbours
        spaces = [space for space in beside[latest] if space not in filled and off_board[self.colour[space]]]
        if not spaces or (self.easy and not any(hand[self.colour[space]] for space in spaces)):
            spaces = sorted({space for card in filled for space in beside[card]} - filled)
        for space in spaces:
            if hand[colour := self.colour[space]]:
                rest, taken, off = minus(hand, colour), filled | {space}, minus(off_board, colour)
                if colour == BLUE and rest[ACTION] and sum(rest) > 1:
                    for near in beside[space]:
                        if near not in taken:
                            yield minus(rest, ACTION), taken | {near}, near, off
                yield rest, taken, space, off


def best_move(setup: Setup, view: NeverEndingView, moves: list[Action], rng: Random) -> Action:
    """The move that leaves the fewest cards. It never gives up the only End."""
    solver = Solver(setup)
    ends = tuple(card for card in view.hand if setup.deck[card].kind == "end")
    sensible = [move for move in moves if move.cards != ends] or moves
    return min(rng.sample(sensible, len(sensible)), key=lambda move: solver.left_over_after(view, move))
