"""Whole games between computer players, with no words and every ending accepted."""

from collections.abc import Iterator, Sequence
from random import Random

from narrator.opponents.chance import roll
from narrator.opponents.difficulty import Skill
from narrator.opponents.memory import recall
from narrator.opponents.race import react, settle
from narrator.opponents.strategy import choose
from rules import CHANCE, JUDGE, Action, PizzaState, RememberState, Setup, State, start


def next_actions(state: State, skills: Sequence[Skill], rng: Random) -> list[Action]:
    """One action, or every answer of a race."""
    seat = state.to_act[0]
    if seat == CHANCE:
        return [roll(state, rng)]
    if seat == JUDGE:
        right = True
        if isinstance(state, RememberState):
            right = recall(state.view(state.seat), skills[state.seat], rng) == tuple(range(len(state.story)))
        return [Action(JUDGE, "verdict", verdict="match" if right else "mismatch")]
    if isinstance(state, PizzaState) and state.phase == "race":
        return settle(
            state, [react(state.setup, state.view(s), skills[s], rng) for s in state.to_answer], rng
        )
    return [choose(state.setup, state.view(int(seat)), skills[int(seat)], rng)]


def self_play(setup: Setup, skills: Sequence[Skill], rng: Random) -> Iterator[tuple[Action, State]]:
    """Each action, with the state after it."""
    state = start(setup)
    while state.to_act:
        for action in next_actions(state, skills, rng):
            state = state.play(action)
            yield action, state
