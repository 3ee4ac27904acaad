"""The race in Pizza!: how quickly a computer player reacts, and who got there first."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import log
from random import Random

from narrator.opponents.difficulty import Skill
from rules import Action, PizzaState, PizzaView, Setup


@dataclass(frozen=True)
class Reaction:
    action: Action
    seconds: float
    """From the end of the call."""


@dataclass(frozen=True)
class _Reflexes:
    median_seconds: float
    misses_call: float
    forgets_name: float


_REFLEXES: dict[Skill, _Reflexes] = {
    "random": _Reflexes(2.0, 1 / 3, 0.5),
    "easy": _Reflexes(3.2, 0.15, 0.25),
    "normal": _Reflexes(2.0, 0.05, 0.12),
    "hard": _Reflexes(1.2, 0.0, 0.04),
}
_FASTEST, _SLOWEST = 0.5, 5.0


def react(setup: Setup, view: PizzaView, difficulty: Skill, rng: Random) -> Reaction:
    reflexes = _REFLEXES[difficulty]
    seconds = min(max(rng.lognormvariate(log(reflexes.median_seconds), 0.3), _FASTEST), _SLOWEST)
    slaps = {move.named: move for move in view.moves if move.kind == "slap"}
    if not slaps or rng.random() < reflexes.misses_call or (difficulty == "hard" and _waits(setup, view)):
        return Reaction(view.moves[-1], seconds)
    return Reaction(slaps[rng.random() >= reflexes.forgets_name], seconds)


def _waits(setup: Setup, view: PizzaView) -> bool:
    """The jolly fits any later call too, so it can wait for a bigger pile while the stack lasts."""
    return setup.deck[view.hand[0]].kind == "jolly" and len(view.pile) < 3 and view.stack > 2 * view.players


def settle(state: PizzaState, reactions: Iterable[Reaction], rng: Random) -> list[Action]:
    """One answer for each seat in the race, quickest first and ties by chance (GP-2).

    A seat that stayed silent, was early or has the wrong colour keeps its card (GP-3).
    """
    answers: dict[object, Action] = {}
    for reaction in sorted(reactions, key=lambda reaction: (reaction.seconds, rng.random())):
        if reaction.seconds >= 0 and reaction.action in state.legal_moves(reaction.action.seat):
            answers.setdefault(reaction.action.seat, reaction.action)
    return [*answers.values(), *(Action(seat, "hold") for seat in state.to_answer if seat not in answers)]
