"""A board-game hand reduced to what matters for winning, and how long it takes to play out."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import combinations

from rules import COLOURS, Card, Deck

BLUE, ACTION, WILD, DEAD, END = 0, 4, 5, 6, 7
"""Places in a tally. The four colours come first."""

Tally = tuple[int, ...]
"""How many cards of each sort. One End is kept; spare Ends and Once cards are dead."""
Colours = frozenset[int]

# The colours beside the last card on a future turn: usually three, and fewer at an edge or a bend.
_FUTURES = [
    (frozenset(colours), share / len(sets))
    for size, share in ((3, 0.45), (2, 0.42), (1, 0.13))
    for sets in [list(combinations(range(4), size))]
    for colours in sets
]
_TYPICAL_BAG = {0: 0.17, 1: 0.17, 2: 0.17, 3: 0.17, ACTION: 0.12, WILD: 0.04, DEAD: 0.08, END: 0.08}


def sort_of(card: Card) -> int:
    if card.colour:
        return COLOURS.index(card.colour)
    return {"action": ACTION, "wild": WILD, "end": END}.get(card.kind, DEAD)


def tally(deck: Deck, cards: Iterable[str]) -> Tally:
    counts: Tally = (0,) * 8
    for card in cards:
        counts = plus(counts, sort_of(deck[card]))
    return counts


def plus(hand: Tally, sort: int) -> Tally:
    sort = DEAD if sort == END and hand[END] else sort
    return (*hand[:sort], hand[sort] + 1, *hand[sort + 1 :])


def minus(hand: Tally, sort: int) -> Tally:
    return (*hand[:sort], hand[sort] - 1, *hand[sort + 1 :])


def dead_sort(hand: Tally) -> int | None:
    """The sort of a card that can only leave this hand by a swap."""
    return DEAD if hand[DEAD] else ACTION if hand[ACTION] > hand[BLUE] else None


def turns_left(hand: Tally) -> float:
    """The turns that this hand can expect to need, on a board not yet known."""
    return _turns_left((hand[BLUE], *sorted(hand[1:4]), *hand[4:]))  # only blue is special


@cache
def _turns_left(hand: Tally) -> float:
    if sum(hand) == 1:
        return 1.0 if hand[END] else 1 / _TYPICAL_BAG[END]
    turns = stays = 0.0
    for colours, chance in _FUTURES:
        rest, stay = _one_turn(hand, colours)
        turns += chance * (1 + rest)
        stays += chance * stay
    return turns / (1 - stays)


@lru_cache(maxsize=20_000)
def turns_left_facing(hand: Tally, colours: Colours) -> float:
    """The same, when these colours are open on the first of those turns."""
    if sum(hand) == 1:
        return turns_left(hand)
    rest, stay = _one_turn(hand, colours)
    return 1 + rest + stay * turns_left(hand)


def _one_turn(hand: Tally, colours: Colours) -> tuple[float, float]:
    """The turns expected after this one if it makes progress, and the chance that it makes none."""
    if held := [colour for colour in colours if hand[colour]]:
        return min(_after_laying(hand, colour) for colour in held), 0.0
    dead = dead_sort(hand)
    if hand[WILD] and dead is None:
        return turns_left(minus(hand, WILD)), 0.0
    kept = minus(hand, max(range(4), key=hand.__getitem__) if dead is None else dead)
    rest = stay = 0.0
    for sort, chance in _TYPICAL_BAG.items():
        drawn = plus(kept, sort)
        if sort in colours or sort == WILD:
            rest += chance * _after_laying(drawn, sort)
        elif drawn[END] > hand[END] or (dead is not None and sort < ACTION):
            rest += chance * turns_left(drawn)
        else:
            # Counting a draw that is no better as no change keeps the recursion free of cycles.
            stay += chance
    return rest, stay


def _after_laying(hand: Tally, sort: int) -> float:
    rest = minus(hand, sort)
    if sort == BLUE and rest[ACTION] and sum(rest) > 1:
        return min(turns_left(rest), turns_left(minus(rest, ACTION)))
    return turns_left(rest)


def turns_after_drawing(kept: Tally, colours: Colours, bag: Mapping[int, int]) -> float:
    """The turns expected after a swap, when `bag` counts the unseen cards by sort."""
    turns = 0.0
    for sort, count in bag.items():
        drawn = plus(kept, sort)
        fits = any(kept) and (sort in colours or sort == WILD)
        turns += count * (_after_laying(drawn, sort) if fits else turns_left(drawn))
    return turns / sum(bag.values())
