"""Random, easy and normal play on the board."""

from random import Random

from narrator.games.never_ending.hands import ACTION, BLUE, DEAD, END, WILD, sort_of, tally
from rules import Action, Deck
from rules.games.never_ending import NeverEndingView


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
    """Keeps an End, sheds dead cards and pairs actions, but does not plan where the chain goes."""
    if any(move.spaces for move in moves):
        pairs = [move for move in moves if len(move.cards) == 2]
        return rng.choice(pairs) if pairs else at_random(moves, rng)
    hand = tally(deck, view.hand)
    spare_end = sum(deck[card].kind == "end" for card in view.hand) > 1

    def use(move: Action) -> int:
        """How much the card would be missed."""
        sort = sort_of(deck[move.cards[0]])
        if sort == DEAD or (sort == END and spare_end):
            return 0 if move.kind == "discard" else 1
        if sort == ACTION:
            return 2 if hand[ACTION] > hand[BLUE] else 4
        return 5 if sort in (END, WILD) else 3

    return min(rng.sample(moves, len(moves)), key=use)
