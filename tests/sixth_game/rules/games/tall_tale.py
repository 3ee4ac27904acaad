"""Tall Tale: everybody tells two secret cards into one story, and the longest names win."""

from dataclasses import dataclass, replace
from typing import Self

from rules.actions import CHANCE, Action, IllegalMove, Seat
from rules.protocol import Draw, Game, Outcome, Setup, State, View, highest, without

HAND = 2


@dataclass(frozen=True, kw_only=True)
class TallTaleView(View):
    told: tuple[str, ...]

    def cards_in_sight(self) -> tuple[str, ...]:
        return (*super().cards_in_sight(), *self.told)


@dataclass(frozen=True, kw_only=True)
class TallTaleState(State):
    told: tuple[str, ...] = ()

    @classmethod
    def begin(cls, setup: Setup) -> Self:
        return cls(setup=setup, phase="deal", hands=((),) * setup.players)

    @property
    def to_act(self) -> tuple[Seat, ...]:
        if self.phase == "deal":
            return (CHANCE,)
        return (len(self.told) % self.setup.players,) if any(self.hands) else ()

    def _draw(self) -> Draw:
        return Draw(self.deck.ids, HAND * self.setup.players)

    def _moves(self, seat: Seat) -> tuple[Action, ...]:
        return tuple(Action(seat, "lay", (card,)) for card in self.hands[int(seat)])

    def _objection(self, action: Action) -> IllegalMove | None:
        return self._not_held(action)

    def _after(self, action: Action) -> Self:
        if self.phase == "deal":
            hands = tuple(action.cards[seat :: self.setup.players] for seat in range(self.setup.players))
            return replace(self, phase="tell", hands=hands)
        hand = without(self.hands[int(action.seat)], action.cards)
        return replace(self, hands=self._with_hand(int(action.seat), hand), told=self.told + action.cards)

    def view(self, seat: int | None) -> TallTaleView:
        return TallTaleView(**self._seen_by(seat), told=self.told)

    def outcome(self) -> Outcome | None:
        if self.to_act:
            return None
        players = self.setup.players
        letters = [len("".join(self.told[seat::players])) for seat in range(players)]
        return self._won_by(highest(letters), "longest", "The longest names make the tallest tale.")

    def all_cards(self) -> tuple[str, ...]:
        dealt = (*self.told, *(card for hand in self.hands for card in hand))
        return (*dealt, *without(self.deck.ids, dealt))


GAME = Game(
    name="tall-tale",
    title="Tall Tale",
    summary="Tell two pictures each into one story.",
    how_to_play=("Lay a card and tell about it.", "The longest names win."),
    state=TallTaleState,
    family="cards",
    hand=HAND,
)
