"""How the levels fare against each other: python benchmarks/opponents.py"""

import argparse
from math import sqrt
from random import Random
from statistics import mean, stdev

from self_play import self_play

from narrator.games import Skill
from rules import State, new_setup
from rules.games.solo import SoloState

_LADDER: list[tuple[Skill, Skill]] = [("hard", "normal"), ("normal", "easy"), ("easy", "random")]


def final_state(game: str, skills: list[Skill], seed: str) -> State:
    *_, (_, state) = self_play(new_setup(game, len(skills)), skills, Random(seed))
    return state


def match(game: str, players: int, skill: Skill, others: Skill, games: int, seed: int) -> None:
    """Print one seat's share of the wins and its 95% margin. The seat rotates, and a shared win is split."""
    shares = []
    for number in range(games):
        seat = number % players
        skills = [skill if other == seat else others for other in range(players)]
        outcome = final_state(game, skills, f"{seed} {number}").outcome()
        assert outcome is not None
        shares.append(100 / len(outcome.winners) if seat in outcome.winners else 0)
    share, margin = mean(shares), 1.96 * stdev(shares) / sqrt(games)
    print(
        f"{game:13} {players} players  {skill:6} against {others:6} {share:5.1f}% ± {margin:.1f} "
        f"of {games} games (even: {100 / players:.0f}%)",
        flush=True,
    )


def solo(skill: Skill, games: int, seed: int) -> None:
    states = [final_state("solo", [skill], f"{seed} {number}") for number in range(games)]
    swaps = [state.swaps for state in states if isinstance(state, SoloState) and state.reason == "ending"]
    print(
        f"solo          {skill:6} finishes {len(swaps) / games:.0%} of {games} games, "
        f"{swaps.count(0) / games:.0%} with no swap; {mean(swaps):.1f} swaps a game",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="for two-player Never Ending Stories")
    parser.add_argument("--others", type=int, default=400, help="for each smaller check; Solo plays a third")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    match("never-ending", 2, "hard", "random", options.games, options.seed)
    for pair in _LADDER:
        match("never-ending", 2, *pair, options.games, options.seed)
    for game, players in ("never-ending", 4), ("continue", 2), ("remember", 2), ("pizza", 3):
        for pair in _LADDER:
            match(game, players, *pair, options.others, options.seed)
    for skill in "easy", "normal", "hard":
        solo(skill, max(options.others // 3, 1), options.seed)


if __name__ == "__main__":
    main()
