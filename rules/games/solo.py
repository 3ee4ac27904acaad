"""Solo Stories: Never Ending Stories for one, who tries to use a whole hand."""

from dataclasses import dataclass, replace
from typing import Self

from rules.actions import JUDGE, Action, IllegalMove, Seat
from rules.deck import Deck
from rules.games.never_ending import BOARD_OPTIONS, HAND, LAYING, NeverEndingState, NeverEndingView
from rules.protocol import Game, Setup, Shape


@dataclass(frozen=True, kw_only=True)
class SoloState(NeverEndingState):
    @classmethod
    def _set_aside(cls, setup: Setup) -> tuple[str, ...]:
        return setup.deck.of_kind("once") + setup.deck.of_kind("wild")

    @classmethod
    def _deals_ends(cls, setup: Setup) -> bool:
        """The hand is drawn whole, and traded until it has one End."""
        return False

    @classmethod
    def cards_to_deal(cls, deck: Deck) -> int:
        """A hand begins with exactly one End card, and no Once Upon a Time card or wild."""
        return len(deck.ids) - len(deck.of_kind("once") + deck.of_kind("wild") + deck.of_kind("end")) + 1

    def _shape(self, action: Action, by_person: bool) -> Shape:
        """A person alone has nobody to leave a sentence open for."""
        return "sentence" if by_person else "open"

    def _moves(self, seat: Seat) -> tuple[Action, ...]:
        moves = super()._moves(seat)
        return (*moves, Action(seat, "give-up")) if self.laid and seat != JUDGE else moves

    def view(self, seat: int | None) -> NeverEndingView:
        """There is nobody to pass to, so it is not offered. It stays legal, for the saves that hold one."""
        view = super().view(seat)
        offered = tuple(move for move in view.moves if move.kind != "pass" or self.phase != "retell")
        return replace(view, moves=offered)

    def _tradable(self) -> tuple[str, ...]:
        return self._held("end") or self.hand  # spare Ends, or anything until there is one

    def _trade_objection(self) -> IllegalMove:
        if self._held("end"):
            return IllegalMove("you only need one End card, so trade a spare one with the bag")
        return IllegalMove("you need an End card first, so trade one card with the bag")

    def _after(self, action: Action) -> Self:
        if action.kind == "give-up":
            return replace(self, phase="over", reason="gave-up", drawn=None)
        return super()._after(action)

    def _ready_to_open(self) -> Self:
        return replace(self, phase="open" if len(self._held("end")) == 1 else "trade")


GAME = Game(
    name="solo",
    title="Solo Stories",
    summary="Tell a story by yourself that uses every card in your hand.",
    state=SoloState,
    family="board",
    min_players=1,
    max_players=1,
    default_players=1,
    hand=HAND,
    options={"solvable": "Deal only a hand that can be finished without a swap.", **BOARD_OPTIONS},
    options_for_the_young=("short", "solvable", "easy"),
    judges_endings=True,
    opens_with_card=True,
    hands_on_sentences=True,
    menu_place=2,
    how_to_play=(
        "You start with some pictures and one End card. Put each picture into your story.",
        *LAYING,
        "Finish with your End card and that kind of ending. No swaps is a perfect game.",
    ),
)
