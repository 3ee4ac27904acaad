"""Solo Stories: Never Ending Stories for one, who tries to use a whole hand."""

from dataclasses import dataclass, replace
from typing import Self

from rules.actions import JUDGE, Action, IllegalMove, Seat
from rules.never_ending import NeverEndingState
from rules.protocol import without
from rules.setup import Setup


@dataclass(frozen=True, kw_only=True)
class SoloState(NeverEndingState):
    @classmethod
    def begin(cls, setup: Setup) -> Self:
        aside = setup.deck.of_kind("once") + setup.deck.of_kind("wild")  # SOLO-3
        return replace(super().begin(setup), bag=without(setup.deck.ids, aside), gone=aside)

    def _moves(self, seat: Seat) -> tuple[Action, ...]:
        moves = super()._moves(seat)
        return (*moves, Action(seat, "give-up")) if self.laid and seat != JUDGE else moves  # GS-5

    def _tradable(self) -> tuple[str, ...]:
        return self._held("end") or self.hand  # GS-1, SOLO-5

    def _once_cards(self) -> tuple[str, ...]:
        return self.deck.of_kind("once")

    def _trade_objection(self) -> IllegalMove:
        if self._held("end"):
            return IllegalMove("you only need one End card, so trade a spare one with the bag", "GS-1")
        return IllegalMove("you need an End card first, so trade one card with the bag", "SOLO-5")

    def _after(self, action: Action) -> Self:
        if action.kind == "give-up":
            return replace(self, phase="over", reason="gave-up", drawn=None)
        return super()._after(action)

    def _ready_to_open(self) -> Self:
        return replace(self, phase="open" if len(self._held("end")) == 1 else "trade")  # SOLO-6

    def _after_opening(self, action: Action) -> Self:
        laid = ((action.spaces[0], action.cards[0]),)
        return replace(self, phase="play", laid=laid, gone=without(self.gone, action.cards))  # SOLO-2
