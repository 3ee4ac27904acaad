"""Random, easy and normal play on the board."""

from random import Random

from narrator.opponents.hands import ACTION, BLUE, DEAD, END, WILD, dead_sort, sort_of, tally
from rules import Action, Deck, NeverEndingView


def at_random(moves: list[Action], rng: Random) -> Action:
    """Any card that can be laid, on any of its spaces, with an action half the time; or else any discard."""
    placings = [move for move in moves if move.spaces]
    if not placings:
        return rng.choice(moves)
    card = rng.choice(list(dict.fromkeys(move.cards[0] for move in placings)))
    alone = rng.choice([move for move in placings if move.cards == (card,)])
    pairs = [
        m for m in placings if len(m.cards) == 2 and (m.cards[0], m.spaces[0]) == (card, alone.spaces[0])
    ]
    return rng.choice(pairs) if pairs and rng.random() < 0.5 else alone


def easy(deck: Deck, view: NeverEndingView, moves: list[Action], rng: Random) -> Action:
    """A beginner, who only knows to hold on to an End card."""
    ends = tuple(card for card in view.hand if deck[card].kind == "end")
    return at_random([move for move in moves if move.cards != ends] or moves, rng)


def normal(deck: Deck, view: NeverEndingView, moves: list[Action], rng: Random) -> Action:
    """Keeps an End, sheds dead cards, pairs actions, and saves a wild for when it is stuck."""
    hand = tally(deck, view.hand)
    ends = sum(deck[card].kind == "end" for card in view.hand)

    def worth(move: Action) -> float:
        sort = sort_of(deck[move.cards[0]])
        if move.kind == "lay":
            return 100 + 10 * len(move.cards) + hand[sort]
        if move.kind == "wild":
            return 40 if dead_sort(hand) is None else 15
        if sort == DEAD or (sort == END and ends > 1):
            return 30 + 5 * (move.kind == "discard") + (sort == DEAD)
        if sort == ACTION:
            return 20 if hand[ACTION] > hand[BLUE] else 0
        if sort in (END, WILD):
            return -10 if sort == END else -5
        return 0.5 if sort == BLUE and hand[ACTION] else hand[sort]

    worths = [worth(move) for move in moves]
    best = max(worths)
    return rng.choice([move for move, value in zip(moves, worths, strict=True) if value == best])
