"""The engine under random play, beside a separate simulator's figures: python benchmarks/random_play.py

Exits 1 if a figure is outside its tolerance.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import mean, median, quantiles

from self_play import self_play

from narrator.games import gameplay_of
from rules import new_setup, start
from rules.games.continue_story import ContinueState
from rules.games.never_ending import NeverEndingState
from rules.games.pizza import PizzaState


@dataclass(frozen=True)
class Figure:
    name: str
    tolerance: float
    expected: Sequence[float]
    """For each number of players, from the simulator's 100,000 games."""


def never_ending(players: int, games: int, rng: Random) -> list[float]:
    setup, told, finished = new_setup("never-ending", players), 0, []
    for _ in range(games):
        for action, state in self_play(setup, ["random"] * players, rng):  # noqa: B007
            told += action.kind in ("lay", "end")
        assert isinstance(state, NeverEndingState)
        finished.append((state.reason == "ending", state.turns, len(state.laid)))
    won, turns, laid = zip(*finished, strict=True)
    return [100 * mean(won), median(turns), quantiles(turns, n=20)[-1], 100 * told / sum(turns), mean(laid)]


def continue_the_story(players: int, games: int, rng: Random) -> list[float]:
    setup, lengths = new_setup("continue", players), []
    for _ in range(games):
        *_, (_, state) = self_play(setup, ["random"] * players, rng)
        assert isinstance(state, ContinueState)
        lengths += [len(story.cards) for story in state.stories]
    return [mean(lengths)]


def pizza(players: int, games: int, rng: Random) -> list[float]:
    """Everybody who can lay does, and names the card."""
    setup, calls, answered = new_setup("pizza", players), 0, 0
    roll = gameplay_of("pizza")(setup).roll
    for _ in range(games):
        state = start(setup)
        assert isinstance(state, PizzaState)
        while state.to_act:
            moves = state.legal_moves(rng.choice(state.to_act))
            action = (
                roll(state, rng) if not moves else rng.choice(moves) if state.phase == "call" else moves[0]
            )
            calls += action.kind == "call"
            answered += action.kind == "slap" and not state.claims
            state = state.play(action)
    return [100 * (1 - answered / calls)]


_Measure = Callable[[int, int, Random], list[float]]
_TABLES: list[tuple[str, _Measure, range, int, list[Figure]]] = [
    (
        "Never Ending Stories",
        never_ending,
        range(2, 7),
        1,
        [
            Figure("games with a winner, %", 1.5, [100] * 5),
            Figure("turns, median", 2, [18, 24, 31, 38, 43]),
            Figure("turns, 95th percentile", 2, [35, 39, 44, 48, 52]),
            Figure("turns that lay a picture or the End, %", 1.5, [60.4, 68.0, 71.2, 73.4, 70.8]),
            Figure("mean cards on the board", 1.5, [13.6, 19.9, 25.9, 31.5, 34.5]),
        ],
    ),
    (
        "Continue the Story",
        continue_the_story,
        range(2, 7),
        4,
        [Figure("cards a story", 0.15, [2.6, 3.8, 5.0, 6.2, 7.5])],
    ),
    ("Pizza!", pizza, range(3, 7), 4, [Figure("unanswered calls, %", 1.5, [53, 43, 36, 30])]),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4000, help="a cell; the card games play a quarter")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, missed = Random(options.seed), 0
    for title, measure, seats, share, figures in _TABLES:
        games = max(options.games // share, 2)
        print(f"{title}, {seats[0]} to {seats[-1]} players, {games} games each: measured (simulator)")
        columns = [measure(players, games, rng) for players in seats]
        for figure, row in zip(figures, zip(*columns, strict=True), strict=True):
            pairs = list(zip(row, figure.expected, strict=True))
            close = all(abs(ours - theirs) <= figure.tolerance for ours, theirs in pairs)
            missed += not close
            cells = "  ".join(f"{ours:5.1f} ({theirs:g})".ljust(12) for ours, theirs in pairs)
            print(f"  {figure.name:40} {cells} {'ok' if close else 'MISSED'}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
