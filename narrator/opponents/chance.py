"""Drawing cards: the one place where a game meets randomness."""

from random import Random

from narrator.errors import UserError
from narrator.opponents.solver import Solver
from rules import CHANCE, Action, Draw, State

_DEALS = 2000


def roll(state: State, rng: Random) -> Action:
    draw = state.draw()
    if draw is None:
        raise ValueError("there is nothing to draw now")
    if state.phase == "deal" and "solvable" in state.setup.options:
        return Action(CHANCE, "draw", _solvable_hand(state, draw, rng))
    return Action(CHANCE, "draw", tuple(rng.sample(draw.pool, draw.count)))


def _solvable_hand(state: State, draw: Draw, rng: Random) -> tuple[str, ...]:
    """One End and seven cards that can all be laid, so that no trade can spoil the hand (GS-4)."""
    solver, ends = Solver(state.setup), state.deck.of_kind("end")
    others = [card for card in draw.pool if card not in ends]
    for _ in range(_DEALS):
        hand = (*rng.sample(others, draw.count - 1), rng.choice(ends))
        if solver.left_over(hand) == 0:
            return hand
    raise UserError("No hand from this deck could be finished without a swap. Add cards of every colour.")
