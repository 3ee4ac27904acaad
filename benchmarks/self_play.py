"""Whole games between computer players, with no words and every ending accepted."""

from collections.abc import Iterator, Sequence
from random import Random

from narrator.games import Skill, gameplay_of
from narrator.games.remember import recall
from rules import CHANCE, JUDGE, Action, Setup, State, start
from rules.games.remember import RememberState


def self_play(setup: Setup, skills: Sequence[Skill], rng: Random) -> Iterator[tuple[Action, State]]:
    """Each action, with the state after it."""
    state, gameplay = start(setup), gameplay_of(setup.game)(setup)
    while state.to_act:
        if state.to_act == (CHANCE,):
            actions = [gameplay.roll(state, rng)]
        elif state.to_act == (JUDGE,):
            actions = [
                Action(JUDGE, "verdict", verdict="mismatch" if _forgets(state, skills, rng) else "match")
            ]
        else:
            actions = gameplay.next_actions(state, skills, rng)
        for action in actions:
            state = state.play(action)
            yield action, state


def _forgets(state: State, skills: Sequence[Skill], rng: Random) -> bool:
    if not isinstance(state, RememberState):
        return False
    return recall(state.view(state.seat), skills[state.seat], rng) != tuple(range(len(state.story)))
