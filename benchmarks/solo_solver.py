"""The exact share of Solo deals that can be finished with no swap: python benchmarks/solo_solver.py

Exits 1 unless it is the 75.8% that a separate simulator found.
"""

import sys
from itertools import combinations_with_replacement
from math import comb, prod

from narrator.games.solo import Solver
from rules import COLOURS, new_setup
from rules.games.never_ending import HAND

EXPECTED = 75.8


def main() -> int:
    setup = new_setup("solo")
    deck, solver = setup.deck, Solver(setup)
    # After the set-up trades a hand is one End and any seven of these, each choice equally likely.
    groups = [tuple(card for card in deck.ids if deck[card].colour == colour) for colour in COLOURS]
    groups.append(deck.of_kind("action"))
    deals = solvable = lopsided = 0
    for sorts in combinations_with_replacement(range(len(groups)), HAND - 1):
        counts = [sorts.count(sort) for sort in range(len(groups))]
        if ways := prod(comb(len(group), count) for group, count in zip(groups, counts, strict=True)):
            hand = [card for group, count in zip(groups, counts, strict=True) for card in group[:count]]
            deals += ways
            solvable += ways * (solver.left_over([*hand, deck.of_kind("end")[0]]) == 0)
            lopsided += ways * (counts[-1] > counts[COLOURS.index("blue")])
    print(f"finished with no swap: {solvable:,} of {deals:,} hands, {solvable / deals:.2%}")
    print(f"more actions than blue cards: {lopsided / deals:.2%}")
    print(f"finished with no swap, of the rest: {solvable / (deals - lopsided):.2%}")
    return 0 if round(100 * solvable / deals, 1) == EXPECTED else 1


if __name__ == "__main__":
    sys.exit(main())
