"""Pizza! at the table: how quickly a computer reacts, and a book of rounds in place of a story."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from random import Random
from typing import ClassVar

from narrator.games import Chapter, Gameplay, Reaction, Skill, StackedDeal, Turn
from rules import Action, State
from rules.games.pizza import PizzaState, PizzaView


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
_JOLLY_CALLS = ("dinosaur", "jellyfish", "spaghetti", "trampoline", "pancake", "walrus", "yeti", "yo-yo")


class PizzaDeal(StackedDeal):
    def _order(self, state: State, pool: list[str], wanted: list[str]) -> tuple[list[str], list[str]]:
        assert isinstance(state, PizzaState)
        return [c for c in wanted if state.phase == "turn" and self.deck[c].colour != state.barred], wanted


class Pizza(Gameplay[PizzaView]):
    deeds: ClassVar = {"call": "turned up {cards}", "slap": "slapped down {cards}"}
    deal: ClassVar = PizzaDeal

    def react(self, view: PizzaView, skill: Skill, rng: Random) -> Reaction:
        reflexes = _REFLEXES[skill]
        seconds = min(max(rng.lognormvariate(log(reflexes.median_seconds), 0.3), _FASTEST), _SLOWEST)
        slaps = {move.named: move for move in view.moves if move.kind == "slap"}
        if not slaps or rng.random() < reflexes.misses_call or (skill == "hard" and self._waits(view)):
            return Reaction(view.moves[-1], seconds)
        return Reaction(slaps[rng.random() >= reflexes.forgets_name], seconds)

    def _waits(self, view: PizzaView) -> bool:
        """The jolly fits any later call too, so it can wait for a bigger pile while the stack lasts."""
        return (
            self.deck[view.hand[0]].kind == "jolly" and len(view.pile) < 3 and view.stack > 2 * view.players
        )

    def jolly_picture(self, rng: Random) -> str:
        return rng.choice(_JOLLY_CALLS)

    def question(self, view: PizzaView) -> str:
        return "Turn up a card."

    def _reason(self, view: PizzaView, move: Action) -> str:
        return "Call out the picture."

    @classmethod
    def _deed(cls, turn: Turn) -> str:
        return super()._deed(turn) + (" but did not name it" if turn.named is False else "")

    @classmethod
    def chapters(cls, turns: Sequence[Turn], names: Sequence[str], *, finished: bool) -> list[Chapter]:
        """Each pile, and who won it."""
        chapters: list[Chapter] = []
        pile: list[Turn] = []
        for turn in turns:
            if turn.kind == "collect":
                uncalled = (turn.collected or 0) - len(pile)
                aside = f", counting {uncalled} turned up without a call" if uncalled else ""
                outcome = f"{cls.describe(turn, names)}{aside}."
                chapters.append(Chapter(pile, f"Round {len(chapters) + 1}", outcome=outcome))
                pile = []
            else:
                deed = "called" if turn.kind == "call" else "slapped" if turn.named else "forgot to name"
                pile.append(turn.model_copy(update={"text": deed, "pictures": ()}))
        if pile:
            chapters.append(
                Chapter(pile, f"Round {len(chapters) + 1}", outcome="Nobody won this pile." * finished)
            )
        return chapters


GAMEPLAY = Pizza
