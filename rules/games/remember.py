"""Remember the Story: retell it all in order, add a piece, and be the last one in."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from rules.actions import CHANCE, JUDGE, Action, IllegalMove, Seat
from rules.protocol import Draw, Game, Outcome, Setup, State, Task, View
from rules.series import Stack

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

    def cards_in_sight(self) -> tuple[str, ...]:
        return (*super().cards_in_sight(), *self.story, *filter(None, [self.top]))


@dataclass(frozen=True, kw_only=True)
class RememberState(State):
    phase: Phase
    seat: int
    stack: Stack
    story: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    """The card turned up. It joins the story only when its piece is told."""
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

    @property
    def face_up(self) -> bool:
        return "side-by-side" in self.setup.options

    def task(self, action: Action, *, by_person: bool = False) -> Task | None:
        return Task("retelling") if action.kind == "retell" else super().task(action, by_person=by_person)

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
            return IllegalMove("first retell the story so far, from the beginning")
        name = self.deck[self.waiting[0]].name
        return IllegalMove(f"now add a piece about the {name} card, which was turned up")

    def _after(self, action: Action) -> Self:
        if action.kind == "draw":
            stack = self.stack.after(action.cards)
            return replace(self, phase="retell" if self.story else "tell", waiting=action.cards, stack=stack)
        if action.kind == "retell":
            return replace(self, phase="verdict")
        if action.kind == "tell":
            return replace(
                self,
                phase="draw" if self.stack.cards or self.stack.used else "over",  # every card is told
                seat=self._still_in()[0],
                story=self.story + self.waiting,
                waiting=(),
                invented=action.picture if self.invents_picture(action) else self.invented,
            )
        if action.verdict == "match":
            return replace(self, phase="tell")
        state = replace(self, out=(*self.out, self.seat))
        left = state._still_in()
        return replace(state, phase="retell" if len(left) > 1 else "over", seat=left[0])  # with the same card

    def view(self, seat: int | None) -> RememberView:
        all_shown = self.face_up or self.phase == "over"
        top = self.waiting or self.story[-1:]  # it covers the others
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


GAME = Game(
    name="remember",
    title="Remember the Story",
    summary="Retell the whole story from memory, then make it longer.",
    state=RememberState,
    family="cards",
    hand=0,
    options={"side-by-side": "Every card of the story stays in sight."},
    options_for_the_young=("side-by-side",),
    hides_story=True,
    uses_colours=False,
    menu_place=4,
    how_to_play=(
        "The first player turns up a card and begins a story about it.",
        "On your turn a new card covers the old ones. Retell the story with every picture in order.",
        "Then add a piece about the new card. If it is the jolly, invent its picture.",
        "Miss or mix up a picture and you are out. The next player tries with the same card.",
        "The last player still in wins.",
    ),
)
