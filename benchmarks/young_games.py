"""How much of a board game is telling and how much is swapping: python benchmarks/young_games.py

Every seat plays as an easy computer does, which only knows to keep an End card.
"""

import argparse
from collections.abc import Sequence
from random import Random
from statistics import mean

from self_play import self_play

from rules import GAMES, new_setup
from rules.games.never_ending import GIVING_UP


def measure(game: str, players: int, options: Sequence[str], games: int, rng: Random) -> str:
    setup, rows = new_setup(game, players, options=options), []
    for _ in range(games):
        played = list(self_play(setup, ["easy"] * players, rng))
        pictures = sum(len(action.cards) for action, _ in played if action.kind == "lay")
        swaps = sum(action.kind in GIVING_UP for action, _ in played)
        rows.append((pictures, swaps, swaps > pictures, played[-1][1].scores[0]))
    pictures_a_game, swaps_a_game, mostly_swaps, first_won = map(mean, zip(*rows, strict=True))
    return f"{pictures_a_game:8.1f} {swaps_a_game:6.1f} {mostly_swaps:22.1%} {first_won:15.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    chosen = parser.parse_args()
    print(f"{'game, players, rules':38} pictures  swaps  more swaps than pictures  first seat won")
    for game, players in (("never-ending", 2), ("never-ending", 3), ("solo", 1)):
        for options in ((), ("short",), GAMES[game].options_for_the_young):
            figures = measure(game, players, options, chosen.games, Random(chosen.seed))
            print(f"{game + ', ' + str(players) + ', ' + (' '.join(options) or 'none'):38} {figures}")


if __name__ == "__main__":
    main()
