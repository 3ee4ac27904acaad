"""Continue the Story: each colour is one story, and its last teller collects the cards."""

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
    Shape,
    State,
    View,
    highest,
    without,
)
from rules.series import Stack

HAND = 5

Phase = Literal["deal", "lead", "follow", "last-call", "over"]


@dataclass(frozen=True)
class Collected:
    seat: int
    cards: tuple[str, ...]
    colour: Colour


@dataclass(frozen=True, kw_only=True)
class ContinueView(View):
    story: tuple[str, ...]
    colour: Colour | None
    teller: int | None
    stories: tuple[Collected, ...]
    skipped: tuple[int, ...]
    """The seats passed over since the latest card, whether or not they kept the jolly back."""
    lacking: tuple[int, ...]
    hands: Hands
    stack: int
    invented: str

    def cards_in_sight(self) -> tuple[str, ...]:
        return (*super().cards_in_sight(), *self.story, *(card for hand in self.hands for card in hand))


@dataclass(frozen=True, kw_only=True)
class ContinueState(State):
    phase: Phase
    seat: int
    stack: Stack
    story: tuple[str, ...] = ()
    colour: Colour | None = None
    teller: int | None = None
    """Who laid the latest card of this story."""
    stories: tuple[Collected, ...] = ()
    skipped: tuple[int, ...] = ()
    """The seats passed over since the last action."""
    lacking: tuple[int, ...] = ()
    """The seats that this story has shown to be out of its colour."""
    invented: str = ""

    @classmethod
    def begin(cls, setup: Setup) -> Self:
        return cls(
            setup=setup, phase="deal", seat=setup.first, hands=((),) * setup.players, stack=Stack.of(setup)
        )

    @property
    def to_act(self) -> tuple[Seat, ...]:
        return (CHANCE,) if self.phase == "deal" else () if self.phase == "over" else (self.seat,)

    @property
    def scores(self) -> tuple[int, ...]:
        seats = range(self.setup.players)
        return tuple(sum(len(story.cards) for story in self.stories if story.seat == seat) for seat in seats)

    @property
    def carried_stack(self) -> tuple[str, ...]:
        return self.stack.cards

    @property
    def face_up(self) -> bool:
        return "face-up" in self.setup.options

    @property
    def story_number(self) -> int:
        return len(self.stories)

    @property
    def turns_left(self) -> int:
        return sum(map(len, self.hands))

    def _shape(self, action: Action, by_person: bool) -> Shape:
        """An optional jolly may still add a last word to a closed story, but nobody can count on that."""
        after = self.play(action)
        return "close" if not after.story or (after.phase == "last-call" and not self._fair) else "sentence"

    def disguise(self, action: Action) -> str | None:
        """Only the jolly's holder can pass, so it looks like being skipped, and a last call like nothing."""
        if action.kind != "pass":
            return None
        return "skip" if self.phase == "follow" else ""

    def events(self, after: Self) -> tuple[Event, ...]:
        if after.stories == self.stories:
            return tuple(Event(seat, "skip") for seat in after.skipped)
        return (Event(after.stories[-1].seat, "collect", len(after.stories[-1].cards)),)

    @property
    def _fair(self) -> bool:
        return "fair-jolly" in self.setup.options

    def _matching(self, seat: int) -> list[str]:
        return [card for card in self.hands[seat] if self.deck[card].colour == self.colour]

    def _jollies(self, seat: int) -> list[str]:
        return [card for card in self.hands[seat] if self.deck[card].kind == "jolly"]

    def _draw(self) -> Draw:
        return self.stack.draw(HAND - len(self.hands[self.seat]))

    def _moves(self, seat: Seat) -> tuple[Action, ...]:
        jollies = self._jollies(self.seat)
        if self.phase == "lead":
            previous = self.stories[-1].colour if self.stories else None
            plain = dict.fromkeys(without(self.hands[self.seat], jollies))
            leads = (Action(seat, "lead", (j,), colour=c) for j in jollies for c in COLOURS if c != previous)
            return (*(Action(seat, "lead", (card,)) for card in plain), *leads)
        matching = self._matching(self.seat)
        lays = tuple(Action(seat, "lay", (card,)) for card in dict.fromkeys(matching + jollies))
        # Only the jolly may be held back.
        return lays if matching or self._fair else (*lays, Action(seat, "pass"))

    def _objection(self, action: Action) -> IllegalMove | None:
        if objection := self._not_held(action):
            return objection
        if len(action.cards) > 1:
            return IllegalMove("a turn lays exactly one card")
        if self.phase == "lead" and (action.kind != "lead" or not action.cards):
            return IllegalMove("it is your turn to begin a story, with any card")
        if self.phase != "lead" and action.kind == "lead":
            return IllegalMove(f"the {self.colour} story is not over yet")
        if action.kind == "pass" and self._matching(self.seat):
            return IllegalMove(f"you have a {self.colour} card, so you must go on with the story")
        if action.kind == "pass" and self._fair:
            return IllegalMove("with fair-jolly you must play the jolly instead of being skipped")
        if not action.cards:
            return None
        card = self.deck[action.cards[0]]
        if self.phase == "lead" and card.kind == "jolly":
            return IllegalMove("choose a colour for the jolly, and not that of the story before")
        if self.phase != "lead" and card.colour not in (self.colour, None):
            return IllegalMove(f"the {card.name} card is {card.colour}, and this story is {self.colour}")
        return None

    def _after(self, action: Action) -> Self:
        if action.kind == "draw":
            hands = self._with_hand(self.seat, self.hands[self.seat] + action.cards)
            state = replace(self, hands=hands, stack=self.stack.after(action.cards))
            short = [seat for seat in self._from_seat(self.setup.first) if len(hands[seat]) < HAND]
            return (
                replace(state, seat=short[0])
                if short
                else replace(state, phase="lead", seat=self.setup.first)
            )
        if action.kind == "pass":
            if self.phase == "last-call":
                return self._collect()
            return replace(self, lacking=tuple(sorted({*self.lacking, self.seat})))._next_teller()
        card = self.deck[action.cards[0]]
        return replace(
            self,
            hands=self._with_hand(self.seat, without(self.hands[self.seat], action.cards)),
            story=self.story + action.cards,
            colour=self.colour or card.colour or action.colour,
            teller=self.seat,
            invented=action.picture if card.kind == "jolly" else self.invented,
        )._next_teller()

    def _next_teller(self) -> Self:
        order = self._from_seat(self.seat + 1)
        holders = [seat for seat in order if self._matching(seat) or self._jollies(seat)]
        if not holders:
            return self._collect()  # the colour is used up
        if not any(self._matching(seat) for seat in holders):  # only the jolly is left
            return replace(self, phase="last-call", seat=holders[0], skipped=())
        skipped = tuple(order[: order.index(holders[0])])
        lacking = tuple(sorted({*self.lacking, *skipped}))
        return replace(self, phase="follow", seat=holders[0], skipped=skipped, lacking=lacking)

    def _collect(self) -> Self:
        assert self.teller is not None and self.colour is not None
        stories = (*self.stories, Collected(self.teller, self.story, self.colour))
        state = replace(self, stories=stories, story=(), colour=None, teller=None, skipped=(), lacking=())
        leaders = [seat for seat in self._from_seat(self.teller + 1) if self.hands[seat]]
        return replace(state, phase="lead", seat=leaders[0]) if leaders else replace(state, phase="over")

    def view(self, seat: int | None) -> ContinueView:
        order = self._from_seat((self.teller or 0) + 1)
        return ContinueView(
            **self._seen_by(seat),
            story=self.story,
            colour=self.colour,
            teller=self.teller,
            stories=self.stories,
            skipped=tuple(order[: order.index(self.seat)]) if self.phase == "follow" else (),
            lacking=self.lacking,
            hands=self.hands if self.face_up else (),
            stack=len(self.stack.cards),
            invented=self.invented,
        )

    def outcome(self) -> Outcome | None:
        if self.phase != "over":
            return None
        scores = self.scores
        return Outcome(highest(scores), scores, "most-cards", "Every hand is empty, and the most cards wins.")

    def all_cards(self) -> tuple[str, ...]:
        piles = (*self.hands, *(s.cards for s in self.stories), self.story, self.stack.cards, self.stack.used)
        return tuple(card for pile in piles for card in pile)


GAME = Game(
    name="continue",
    title="Continue the Story",
    summary="Every colour is a story. Tell its last piece to collect the cards.",
    state=ContinueState,
    family="cards",
    hand=HAND,
    options={
        "face-up": "Everybody can see every hand.",
        "fair-jolly": "The jolly must be played instead of being skipped, so it cannot be saved up.",
    },
    collects_cards=True,
    fewest_pictures=lambda players: HAND * players - 1,
    menu_place=3,
    how_to_play=(
        "Everybody gets five cards. The leader lays any card and begins a story about it.",
        "In turn, lay one card of the same colour and go on. If you have none, you are skipped.",
        "Whoever lays the last card of that colour closes the story and collects its cards.",
        "The next player begins a new story in another colour.",
        "The jolly can be any colour, and you invent its picture.",
        "When every hand is empty, the most cards wins.",
    ),
)
