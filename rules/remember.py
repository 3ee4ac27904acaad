"""Remember the Story: retell it all in order, add a piece, and be the last one in."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from rules.actions import CHANCE, JUDGE, Action, IllegalMove, Seat
from rules.cards import Card
from rules.protocol import Draw, Outcome, State, View
from rules.setup import Setup
from rules.stack import Stack

Phase = Literal["draw", "retell", "verdict", "tell", "over"]


@dataclass(frozen=True, kw_only=True)
class RememberView(View):
    top: str | None
    waiting: bool
    length: int
    story: tuple[str, ...]
    out: tuple[int, ...]
    stack: int
    invented: str


@dataclass(frozen=True, kw_only=True)
class RememberState(State):
    phase: Phase
    seat: int
    stack: Stack
    story: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    """The card turned up. It joins the story only when its piece is told (GR-3)."""
    out: tuple[int, ...] = ()
    invented: str = ""

    @classmethod
    def begin(cls, setup: Setup) -> Self:
        return cls(
            setup=setup, phase="draw", seat=setup.first, hands=((),) * setup.players, stack=Stack.of(setup)
        )

    @property
    def to_act(self) -> tuple[Seat, ...]:
        if self.phase == "draw":
            return (CHANCE,)
        return (JUDGE,) if self.phase == "verdict" else () if self.phase == "over" else (self.seat,)

    @property
    def carried_stack(self) -> tuple[str, ...]:
        return self.stack.cards

    def story_pictures(self) -> tuple[Card, ...]:
        """What a retelling must hold, in order. This is for the judge, and no player may see it."""
        return tuple(self.deck.picture(card, self.invented) for card in self.story)

    def _still_in(self) -> list[int]:
        """From the next player on."""
        return [seat for seat in self._from_seat(self.seat + 1) if seat not in self.out]

    def _draw(self) -> Draw:
        return self.stack.draw(1)

    def _moves(self, seat: Seat) -> tuple[Action, ...]:
        if seat == JUDGE:
            return (Action(JUDGE, "verdict", verdict="match"), Action(JUDGE, "verdict", verdict="mismatch"))
        return (Action(seat, "retell") if self.phase == "retell" else Action(seat, "tell", self.waiting),)

    def _objection(self, action: Action) -> IllegalMove:
        if self.phase == "retell":
            return IllegalMove("first retell the story so far, from the beginning", "RTS-5")
        name = self.deck[self.waiting[0]].name
        return IllegalMove(f"now add a piece about the {name}, the card that was turned up", "RTS-5")

    def _after(self, action: Action) -> Self:
        if action.kind == "draw":
            stack = self.stack.after(action.cards)
            return replace(self, phase="retell" if self.story else "tell", waiting=action.cards, stack=stack)
        if action.kind == "retell":
            return replace(self, phase="verdict")
        if action.kind == "tell":
            jolly = self.deck[action.cards[0]].kind == "jolly"
            return replace(
                self,
                phase="draw" if self.stack.cards or self.stack.used else "over",  # GR-7
                seat=self._still_in()[0],
                story=self.story + self.waiting,
                waiting=(),
                invented=action.picture if jolly else self.invented,  # GR-8
            )
        if action.verdict == "match":
            return replace(self, phase="tell")
        state = replace(self, out=(*self.out, self.seat))  # RTS-6
        left = state._still_in()
        return replace(state, phase="retell" if len(left) > 1 else "over", seat=left[0])  # RTS-7, GR-5

    def view(self, seat: int | None) -> RememberView:
        all_shown = "side-by-side" in self.setup.options or self.phase == "over"  # RTS-11
        top = self.waiting or self.story[-1:]  # RTS-4
        jolly_shown = all_shown or any(self.deck[card].kind == "jolly" for card in top)
        return RememberView(
            **self._seen_by(seat),
            top=top[0] if top else None,
            waiting=bool(self.waiting),
            length=len(self.story),
            story=self.story if all_shown else (),
            out=self.out,
            stack=len(self.stack.cards),
            invented=self.invented if jolly_shown else "",
        )

    def outcome(self) -> Outcome | None:
        if self.phase != "over":
            return None
        winners = sorted(self._still_in())
        if len(winners) == 1:
            return self._won_by(winners, "last-one-in", "Only one player is still in.")
        return self._won_by(winners, "whole-deck", "Every card is in the story, so all who are still in win.")

    def all_cards(self) -> tuple[str, ...]:
        return self.story + self.waiting + self.stack.cards + self.stack.used
