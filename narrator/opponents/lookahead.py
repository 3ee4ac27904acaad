"""Hard play on the board: weigh each move by the next player's replies and the turns left after them."""

from collections import Counter
from random import Random

from narrator.opponents import hands
from narrator.opponents.hands import END, WILD, Colours, Tally
from rules import COLOURS, Action, NeverEndingView, Setup
from rules.protocol import without

_GUESSES = 12
_HOLDS_END = 0.55
"""Players keep an End once they have one, so they hold it more often than a fresh draw would."""
_END_RETURNED = 0.15
"""The cost, in turns, of putting an End where a rival may draw it."""
_ANYWHERE: Colours = frozenset(range(4))


def hard(setup: Setup, view: NeverEndingView, moves: list[Action], rng: Random) -> Action:
    table = _Table(setup, view, rng)
    return min(rng.sample(moves, len(moves)), key=table.cost)


class _Table:
    def __init__(self, setup: Setup, view: NeverEndingView, rng: Random) -> None:
        assert setup.board is not None and view.seat is not None
        self.deck, self.board, self.view = setup.deck, setup.board, view
        self.filled = {space for space, _ in view.board}
        seen = (*view.hand, *view.gone, *(card for _, card in view.board))
        self.unseen = [hands.sort_of(self.deck[card]) for card in without(self.deck.ids, seen)]
        rival = (view.seat + 1) % view.players
        lacking = {COLOURS.index(colour) for colour in view.lacking[rival]}
        self.guesses = [self._guess(view.hand_sizes[rival], lacking, rng) for _ in range(_GUESSES)]
        self.rival_cache: dict[Colours, tuple[float, float]] = {}

    def _guess(self, size: int, lacking: set[int], rng: Random) -> Tally:
        """A hand that the next player might hold."""
        sorts = [END] if END in self.unseen and rng.random() < _HOLDS_END else []
        pool = [sort for sort in self.unseen if sort not in lacking and sort != END] or self.unseen
        guess: Tally = (0,) * 8
        for sort in sorts + rng.choices(pool, k=size - len(sorts)):
            guess = hands.plus(guess, sort)
        return guess

    def cost(self, move: Action) -> float:
        """The turns that I can expect to need after this move, less the rival's."""
        kept = hands.tally(self.deck, without(self.view.hand, move.cards))
        if not self.view.latest:
            return hands.turns_after_drawing(kept, frozenset(), Counter(self.unseen))
        filled = self.filled.union(move.spaces)
        spaces = self._open(move.spaces[-1] if move.spaces else self.view.latest, filled)
        colours = self._colours(spaces)
        rival_turns, rival_lays = self._rival(colours)
        if move.kind == "swap":
            mine = hands.turns_after_drawing(kept, colours, Counter(self.unseen))
        elif spaces and self.view.players == 2:
            replies = [self._colours(self._open(space, filled)) for space in spaces]
            moved = sum(hands.turns_left_facing(kept, reply) for reply in replies) / len(replies)
            mine = rival_lays * moved + (1 - rival_lays) * hands.turns_left_facing(kept, colours)
        else:
            mine = hands.turns_left(kept)
        returned = _END_RETURNED * (self.deck[move.cards[0]].kind == "end")
        return mine + returned - rival_turns / (self.view.players - 1)

    def _open(self, latest: str, filled: set[str]) -> list[str]:
        return [space for space in self.board.neighbours[latest] if space not in filled]

    def _colours(self, spaces: list[str]) -> Colours:
        return frozenset(COLOURS.index(c) for s in spaces if (c := self.board.colours[s])) or _ANYWHERE

    def _rival(self, colours: Colours) -> tuple[float, float]:
        """Facing these colours: the turns the next player needs, and the chance that they lay a card."""
        if colours not in self.rival_cache:
            turns = sum(hands.turns_left_facing(guess, colours) for guess in self.guesses) / _GUESSES
            holds = sum(any(guess[colour] for colour in colours) for guess in self.guesses) / _GUESSES
            draws = sum(sort in colours or sort == WILD for sort in self.unseen) / len(self.unseen)
            self.rival_cache[colours] = (turns, holds + (1 - holds) * draws)
        return self.rival_cache[colours]
