"""Pizza!: a race to lay a card of the called colour and name its picture."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from rules.actions import CHANCE, Action, IllegalMove, Seat
from rules.cards import COLOURS, Colour
from rules.protocol import (
    Draw,
    Event,
    Game,
    Hands,
    Outcome,
    Setup,
    State,
    View,
    highest,
    without,
)

Phase = Literal["deal", "turn", "call", "race", "over"]


@dataclass(frozen=True)
class Claim:
    seat: int
    card: str
    named: bool


@dataclass(frozen=True)
class Round:
    winner: int | None
    cards: int
    claims: tuple[Claim, ...]


@dataclass(frozen=True, kw_only=True)
class PizzaView(View):
    dealer: int
    pile: tuple[str, ...]
    top: str | None
    colour: Colour | None
    barred: Colour | None
    claims: tuple[Claim, ...]
    last_round: Round | None
    stack: int
    invented: str

    def cards_in_sight(self) -> tuple[str, ...]:
        return (*super().cards_in_sight(), *self.pile[-1:])


@dataclass(frozen=True, kw_only=True)
class PizzaState(State):
    """In a race every holder answers once, and the order of the actions is the order of the claims."""

    phase: Phase
    dealer: int
    stack: tuple[str, ...]
    won: Hands
    pile: tuple[str, ...] = ()
    colour: Colour | None = None
    barred: Colour | None = None
    """The colour of a call that nobody won, which the next call must differ from."""
    to_answer: tuple[int, ...] = ()
    claims: tuple[Claim, ...] = ()
    last_round: Round | None = None
    invented: str = ""

    @classmethod
    def begin(cls, setup: Setup) -> Self:
        nothing = ((),) * setup.players
        return cls(
            setup=setup, phase="deal", dealer=setup.first, hands=nothing, won=nothing, stack=setup.deck.ids
        )

    @property
    def to_act(self) -> tuple[Seat, ...]:
        if self.phase in ("deal", "turn"):
            return (CHANCE,)
        return (self.dealer,) if self.phase == "call" else self.to_answer

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(map(len, self.won))

    def set_words(self, action: Action) -> str:
        if action.kind != "call" and not action.named:
            return ""
        word = self.deck.picture(action.cards[0], action.picture).name
        return f"{word[:1].upper()}{word[1:]}!"

    def as_seen(self, action: Action) -> Action | None:
        return None if action.kind == "hold" else action

    def events(self, after: Self) -> tuple[Event, ...]:
        won = None if after.racing else after.last_round
        return (Event(won.winner, "collect", won.cards),) if won and won.winner is not None else ()

    def _to_refill(self) -> list[int]:
        empty = [seat for seat in self._from_seat(self.dealer)[1:] if not self.hands[seat]]
        return empty[: len(self.stack) - 1]  # the last card is kept for a call

    def _draw(self) -> Draw:
        return Draw(self.stack, len(self._to_refill()) if self.phase == "deal" else 1)

    def _moves(self, seat: Seat) -> tuple[Action, ...]:
        if self.phase == "call":
            top = self.pile[-1:]
            if self.deck[top[0]].kind == "jolly":  # the dealer picks its colour
                return tuple(Action(seat, "call", top, colour=c) for c in COLOURS if c != self.barred)
            return (Action(seat, "call", top),)
        hand, hold = self.hands[int(seat)], Action(seat, "hold")  # slapping is optional
        if self.deck[hand[0]].colour not in (self.colour, None):
            return (hold,)
        return (Action(seat, "slap", hand, named=True), Action(seat, "slap", hand, named=False), hold)

    def _objection(self, action: Action) -> IllegalMove | None:
        if self.phase == "call":
            top = self.deck[self.pile[-1]]
            if top.kind != "jolly":
                return IllegalMove(f"the dealer calls the card turned up: {top.name}")
            other = f" other than {self.barred}" if self.barred else ""
            return IllegalMove(f"the dealer calls the jolly, choosing a colour{other}")
        if objection := self._not_held(action):
            return objection
        card = self.deck[self.hands[int(action.seat)][0]]
        if action.kind == "slap" and card.colour not in (self.colour, None):
            return IllegalMove(f"the {card.name} card is {card.colour}, and the call is {self.colour}")
        return None

    def _after(self, action: Action) -> Self:
        if self.phase == "deal":
            dealt = dict(zip(self._to_refill(), action.cards, strict=True))
            hands = tuple((dealt[seat],) if seat in dealt else hand for seat, hand in enumerate(self.hands))
            return replace(self, phase="turn", hands=hands, stack=without(self.stack, action.cards))
        if self.phase == "turn":
            state = replace(self, pile=self.pile + action.cards, stack=without(self.stack, action.cards))
            if self.barred and self.deck[action.cards[0]].colour == self.barred:  # it joins the pile uncalled
                return state if state.stack else replace(state, phase="over")
            return replace(state, phase="call")
        state = replace(self, invented=action.picture) if self.invents_picture(action) else self
        state = state._after_call(action) if self.phase == "call" else state._after_answer(action)
        return state if state.to_answer else state._after_race()

    def _after_call(self, action: Action) -> Self:
        assert not self.hands[self.dealer], "a dealer never holds a card"
        holders = tuple(seat for seat, hand in enumerate(self.hands) if hand)
        colour = self.deck[action.cards[0]].colour or action.colour
        return replace(self, phase="race", colour=colour, barred=None, to_answer=holders)

    def _after_answer(self, action: Action) -> Self:
        seat = int(action.seat)
        state = replace(self, to_answer=tuple(other for other in self.to_answer if other != seat))
        if action.kind == "hold":
            return state
        claims = (*self.claims, Claim(seat, action.cards[0], bool(action.named)))
        return replace(state, hands=self._with_hand(seat, ()), pile=self.pile + action.cards, claims=claims)

    def _after_race(self) -> Self:
        winner = next((claim.seat for claim in self.claims if claim.named), None)  # the first to name
        last_round = Round(winner, 0 if winner is None else len(self.pile), self.claims)
        state = replace(self, colour=None, claims=(), last_round=last_round)
        if winner is None:
            state = replace(state, barred=self.colour)
        else:
            won = tuple(cards + self.pile if seat == winner else cards for seat, cards in enumerate(self.won))
            state = replace(state, won=won, pile=(), dealer=winner)
        if not state.stack:
            return replace(state, phase="over")
        return replace(state, phase="deal" if state._to_refill() else "turn")

    def view(self, seat: int | None) -> PizzaView:
        return PizzaView(
            **self._seen_by(seat),
            dealer=self.dealer,
            pile=self.pile,
            top=self.pile[-1] if self.pile else None,
            colour=self.colour,
            barred=self.barred,
            claims=self.claims,
            last_round=self.last_round,
            stack=len(self.stack),
            invented=self.invented,
        )

    def outcome(self) -> Outcome | None:
        if self.phase != "over":
            return None
        scores = self.scores
        return Outcome(
            highest(scores), scores, "most-cards", "The stack is used up, and the most cards wins."
        )

    def all_cards(self) -> tuple[str, ...]:
        return tuple(card for pile in (*self.hands, *self.won, self.pile, self.stack) for card in pile)


GAME = Game(
    name="pizza",
    title="Pizza!",
    summary="Be the quickest to match the colour and name your picture.",
    state=PizzaState,
    family="cards",
    min_players=3,
    hand=1,
    options={"untimed": "No clock: take as long as you like to answer."},
    options_for_the_young=("untimed",),
    tells_story=False,
    collects_cards=True,
    races=True,
    allows_undo=False,
    fewest_pictures=lambda players: 48,
    menu_place=5,
    how_to_play=(
        "Everybody but the dealer holds one card. The dealer turns up a card and calls its picture.",
        "If your card has the same colour, slap it down and name its picture. The jolly always matches.",
        "The quickest player who also named their card takes the pile and deals next.",
        "If nobody does, the pile stays and the dealer calls another colour.",
        "When the stack is used up, the most cards wins.",
    ),
)
