"""A board-game hand reduced to what matters for winning: how many cards of each sort it holds."""

from collections.abc import Iterable

from rules import COLOURS, Card, Deck

BLUE, ACTION, WILD, DEAD, END = 0, 4, 5, 6, 7
SORTS = range(8)
"""Places in a tally. The four colours come first."""

Tally = tuple[int, ...]
"""One End counts as an End; spare Ends and Once cards are dead."""
EMPTY: Tally = (0,) * len(SORTS)


def sort_of(card: Card) -> int:
    if card.colour:
        return COLOURS.index(card.colour)
    return {"action": ACTION, "wild": WILD, "end": END}.get(card.kind, DEAD)


def tally(deck: Deck, cards: Iterable[str]) -> Tally:
    counts = EMPTY
    for card in cards:
        counts = plus(counts, sort_of(deck[card]))
    return counts


def plus(hand: Tally, sort: int) -> Tally:
    sort = DEAD if sort == END and hand[END] else sort
    return (*hand[:sort], hand[sort] + 1, *hand[sort + 1 :])


def minus(hand: Tally, sort: int) -> Tally:
    return (*hand[:sort], hand[sort] - 1, *hand[sort + 1 :])
