"""Solo Stories at the table. Its hard player and its hints are exact."""

from collections.abc import Sequence
from random import Random
from typing import ClassVar

from narrator.errors import UserError
from narrator.games import Skill
from narrator.games.never_ending import BoardDeal, NeverEnding
from narrator.games.solo.solver import Solver, best_move
from narrator.text import count
from rules import Action, Draw, State
from rules.games.never_ending import NeverEndingView

__all__ = ["GAMEPLAY", "Solver"]

_DEALS = 2000


class SoloDeal(BoardDeal):
    def _skill(self) -> Skill:
        return "hard"

    def _met(self, state: State) -> bool:
        swapped = any(action.kind in ("swap", "discard") for action in self.actions)
        return super()._met(state) and not (swapped and "solvable" in self.setup.options)

    def _worth(self, move: Action) -> float:
        return 0 if move.kind == "lay" else super()._worth(move)  # the solver knows best where to lay

    def _deals_an_end(self, state: State) -> bool:
        return True


class Solo(NeverEnding):
    deal: ClassVar = SoloDeal

    def _drawn(self, state: State, draw: Draw, rng: Random) -> tuple[str, ...]:
        """A hand is dealt with exactly one End, so that nobody trades before the story can begin."""
        if state.phase != "deal":
            return super()._drawn(state, draw, rng)
        solver, ends = Solver(self.setup), self.deck.of_kind("end")
        others = [card for card in draw.pool if card not in ends]
        if "solvable" not in self.setup.options:
            hand = super()._drawn(state, draw, rng)
            if sum(card in ends for card in hand) == 1:
                return hand
        for _ in range(_DEALS):
            hand = (*rng.sample(others, draw.count - 1), rng.choice(ends))
            if "solvable" not in self.setup.options or solver.left_over(hand) == 0:
                return hand
        raise UserError("No hand from this deck could be finished without a swap. Add cards of every colour.")

    def _hard(self, view: NeverEndingView, moves: list[Action], rng: Random) -> Action:
        return best_move(self.setup, view, moves, rng)

    def question(self, view: NeverEndingView) -> str:
        return "Once upon a time…" if view.phase == "open" else super().question(view)

    def _why_trade(self, view: NeverEndingView) -> str:
        holds_end = any(self.deck[card].kind == "end" for card in view.hand)
        return "You only need one End card." if holds_end else "You need an End card before you start."

    def _reason(self, view: NeverEndingView, move: Action) -> str:
        if move.kind != "lay":
            return super()._reason(view, move)
        if Solver(self.setup).left_over_after(view, move) == 0:
            return "From there you can lay every card without a swap."
        return "You will need a swap later, but this way lays the most cards first."

    @classmethod
    def result(cls, winners: Sequence[int], names: Sequence[str]) -> str:
        return super().result(winners, names) if winners else f"{names[0]} stopped the story here."

    @classmethod
    def closing_line(cls, winners: Sequence[int], names: Sequence[str]) -> str:
        return f"{names[0]} used every card!" if winners else cls.result(winners, names)

    def explanation(self, view: NeverEndingView) -> str:
        if not any(view.scores):
            return super().explanation(view)
        swaps = f"It took {count(view.swaps, 'swap')}." if view.swaps else "No swaps: a perfect game!"
        return f"Every card is in the story. {swaps}"


GAMEPLAY = Solo
