"""Never Ending Stories: a race to empty your hand along the board and end the tale."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self, get_args

from rules.actions import CHANCE, JUDGE, Action, IllegalMove, Ruling, Seat
from rules.board import Board
from rules.cards import CardKind, Colour
from rules.chain import Chain, Laid
from rules.protocol import TELLINGS, Draw, Game, Outcome, Setup, Shape, State, Task, View, without

HAND = 8
SHORT_HAND = 5
TURN_LIMIT = 300
"""Unlucky swaps could otherwise go on for ever."""
GIVING_UP = ("trade", "swap", "discard")

Phase = Literal["deal", "trade", "open", "play", "draw", "drawn", "verdict", "retell", "over"]

_EXPLANATIONS = {
    "ending": "The story got an ending that suits its End card.",
    "turn-limit": f"Nobody had ended the story after {TURN_LIMIT} turns.",
    "gave-up": "The story was left unfinished.",
}


@dataclass(frozen=True, kw_only=True)
class NeverEndingView(View):
    board: Laid
    latest: str | None
    open_spaces: tuple[str, ...]
    boxed_in: bool
    bag: int
    gone: tuple[str, ...]
    drawn: str | None
    ending: str | None
    tellings: int
    turns: int
    swaps: int
    lacking: tuple[tuple[Colour, ...], ...]

    def cards_in_sight(self) -> tuple[str, ...]:
        return (*super().cards_in_sight(), *dict(self.board).values(), *filter(None, [self.ending]))


@dataclass(frozen=True, kw_only=True)
class NeverEndingState(State):
    phase: Phase
    seat: int
    bag: tuple[str, ...]
    laid: Laid = ()
    gone: tuple[str, ...] = ()
    """Cards that are set aside, and Once cards that have left the game."""
    given_up: tuple[str, ...] = ()
    """Waits outside the bag until its replacement is drawn."""
    drawn: str | None = None
    ending: str | None = None
    """The End card being judged, or that won."""
    tellings: int = 0
    turns: int = 0
    swaps: int = 0
    lacking: tuple[tuple[Colour, ...], ...]
    """For each seat, the colours that the table saw it could not lay when it last swapped."""
    reason: str | None = None

    @classmethod
    def begin(cls, setup: Setup) -> Self:
        nothing = ((),) * setup.players
        aside = cls._set_aside(setup)
        bag = without(setup.deck.ids, aside)
        return cls(
            setup=setup, phase="deal", seat=setup.first, hands=nothing, lacking=nothing, bag=bag, gone=aside
        )

    @classmethod
    def _set_aside(cls, setup: Setup) -> tuple[str, ...]:
        """The cards that are never dealt. One of them opens the story."""
        return setup.deck.of_kind("once") if "short" in setup.options else ()

    @classmethod
    def _deals_ends(cls, setup: Setup) -> bool:
        """Whether each player is dealt one End and no more. That is only fair if there are enough."""
        return "short" in setup.options and len(setup.deck.of_kind("end")) >= setup.players

    @classmethod
    def cards_lacking(cls, setup: Setup, hand: int) -> int:
        if "short" not in setup.options:
            return super().cards_lacking(setup, hand)
        ends = setup.deck.of_kind("end") if cls._deals_ends(setup) or setup.players == 1 else ()
        dealt_from = len(setup.deck.ids) - len(cls._set_aside(setup) + ends)
        return (SHORT_HAND - bool(ends)) * setup.players - dealt_from

    @property
    def to_act(self) -> tuple[Seat, ...]:
        if self.phase in ("deal", "draw"):
            return (CHANCE,)
        if self.phase == "verdict":
            return (JUDGE,)
        return () if self.phase == "over" else (self.seat,)

    @property
    def hand(self) -> tuple[str, ...]:
        return self.hands[self.seat]

    @property
    def board(self) -> Board:
        assert self.setup.board is not None
        return self.setup.board

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.board, self.deck, self.laid, easy="easy" in self.setup.options)

    def linked_card(self, action: Action) -> str | None:
        return dict(self.laid).get(action.link or "")

    @property
    def turns_left(self) -> int:
        return min(map(len, self.hands)) * self.setup.players

    @property
    def tellings_left(self) -> int:
        return TELLINGS - self.tellings

    def task(self, action: Action, *, by_person: bool = False) -> Task | None:
        if action.kind == "end":
            return Task("ending", shape="close", mood=self.deck[action.cards[0]].mood)
        return super().task(action, by_person=by_person)

    def _shape(self, action: Action, by_person: bool) -> Shape:
        return "open"

    def set_words(self, action: Action) -> str:
        return "Once upon a time" if action.kind == "open" else ""

    def is_risky(self, action: Action) -> bool:
        """Giving up the only End card."""
        return action.kind in GIVING_UP and action.cards == self._held("end")

    def as_seen(self, action: Action) -> Action | None:
        if action.kind == "trade":  # part of the deal
            return None
        return Action(action.seat, "swap") if action.kind in GIVING_UP else action

    def _held(self, kind: CardKind, seat: int | None = None) -> tuple[str, ...]:
        cards = self.deck.by_id
        return tuple(c for c in self.hands[self.seat if seat is None else seat] if cards[c].kind == kind)

    def _draw(self) -> Draw:
        if self.phase != "deal":
            return Draw(self.bag, 1)
        if not self._deals_ends(self.setup):
            return Draw(self.bag, hand_size(self.setup))
        ends = tuple(card for card in self.bag if self.deck[card].kind == "end")
        return Draw(without(self.bag, ends), SHORT_HAND - 1) if self.hand else Draw(ends, 1)

    def _moves(self, seat: Seat) -> tuple[Action, ...]:
        if seat == JUDGE:
            return tuple(Action(JUDGE, "verdict", verdict=verdict) for verdict in get_args(Ruling))
        return self._player_moves

    @cached_property
    def _player_moves(self) -> tuple[Action, ...]:
        seat, hand = self.seat, self.hand
        if self.phase == "trade":
            return self._one_of("trade", self._tradable())
        if self.phase == "open":
            return (Action(seat, "open", self._once_cards()[:1], (self.board.centre,)),)
        if len(hand) == 1 and self._held("end"):
            end = Action(seat, "end", hand)
            return (end, Action(seat, "pass")) if self.phase == "retell" else (end,)
        lays, wilds = self.chain.lays(seat, hand), self.chain.wilds(seat, hand)
        if self.phase == "drawn":  # a drawn card that fits must be laid
            return tuple(move for move in lays + wilds if move.cards[0] == self.drawn)
        return (*lays, *wilds) if lays else (*wilds, *self._stuck_moves())  # no swapping by choice

    def _stuck_moves(self) -> tuple[Action, ...]:
        if len(self.hand) == 1:
            return (Action(self.seat, "swap", self.hand) if self.bag else Action(self.seat, "pass"),)
        if not self.bag:
            return self._one_of("discard", self.hand)  # nothing is left to draw
        ends = self._held("end")
        spare = self._held("once") + (ends if len(ends) > 1 else ())
        shed = self._one_of("discard", spare) if "shed" in self.setup.options else ()
        return self._one_of("swap", self.hand) + shed

    def _one_of(self, kind: str, cards: tuple[str, ...]) -> tuple[Action, ...]:
        return tuple(Action(self.seat, kind, (card,)) for card in dict.fromkeys(cards))

    def _tradable(self) -> tuple[str, ...]:
        return self.hand

    def _once_cards(self) -> tuple[str, ...]:
        return self._held("once") or tuple(card for card in self.gone if self.deck[card].kind == "once")

    def _objection(self, action: Action) -> IllegalMove | None:
        if self.phase == "trade":
            return (self._not_held(action) if action.kind == "trade" else None) or self._trade_objection()
        if self.phase == "open":
            centre = self.board.centre
            return IllegalMove(f"the story begins with a Once Upon a Time card on {centre}")
        if objection := self._not_held(action):
            return objection
        if len(self.hand) == 1 and self._held("end"):
            return IllegalMove("your last card is an End, so it is time to end the story")
        if self.phase == "drawn" and (
            action.kind not in ("lay", "wild") or action.cards[:1] != (self.drawn,)
        ):
            name = self.deck[self.drawn or ""].name
            return IllegalMove(f"the {name} card that you drew fits, so you must lay it")
        if action.kind in ("lay", "wild"):
            return self.chain.objection(action, self.hand)
        if action.kind == "end":
            if len(self.hand) > 1:
                return IllegalMove("an End card can only be played when it is your last card")
            return IllegalMove("only an End card can end the story")
        return self._stuck_objection(action) if action.kind in ("swap", "discard", "pass") else None

    def _trade_objection(self) -> IllegalMove:
        return IllegalMove("nobody has a Once Upon a Time card, so trade one card with the bag")

    def _stuck_objection(self, action: Action) -> IllegalMove:
        if lays := self.chain.lays(self.seat, self.hand):
            name = self.deck[lays[0].cards[0]].name
            return IllegalMove(f"the {name} card fits on {lays[0].spaces[0]}, so you must lay a card")
        if not self.bag:
            if len(self.hand) == 1:
                return IllegalMove("the bag is empty, so you keep your last card and pass")
            return IllegalMove("the bag is empty, so you put one card in and draw nothing")
        if action.kind == "discard" and "shed" in self.setup.options and len(self.hand) > 1:
            return IllegalMove("only a spare End or Once Upon a Time card goes without a draw")
        return IllegalMove("when you cannot lay, you swap one card with the bag")

    def _after(self, action: Action) -> Self:
        if action.kind == "draw":
            return self._after_draw(action.cards)
        if action.kind == "verdict":
            return self._after_verdict(action.verdict == "match")
        if action.kind == "open":
            return self._after_opening(action)
        hands = self._with_hand(self.seat, without(self.hand, action.cards))
        if action.kind == "end":
            ending, tellings = action.cards[0], self.tellings + 1
            return replace(self, phase="verdict", hands=hands, ending=ending, tellings=tellings, drawn=None)
        if action.kind == "trade":
            return replace(self, phase="draw", hands=hands, given_up=action.cards)
        if action.kind in ("swap", "discard"):
            state = replace(self, hands=hands, swaps=self.swaps + 1, lacking=self._seen_lacking())
            if action.kind == "swap":
                return replace(state, phase="draw", given_up=action.cards)
            return state._put_away(action.cards)._next_turn()
        laid = (*self.laid, *zip(action.spaces, action.cards, strict=True))
        return replace(self, hands=hands, laid=laid)._next_turn()

    def _seen_lacking(self) -> tuple[tuple[Colour, ...], ...]:
        colours = tuple(sorted({c for space in self.chain.open_spaces if (c := self.board.colours[space])}))
        return (*self.lacking[: self.seat], colours, *self.lacking[self.seat + 1 :])

    def _after_draw(self, cards: tuple[str, ...]) -> Self:
        hands = self._with_hand(self.seat, self.hand + cards)
        state = replace(self, hands=hands, bag=without(self.bag, cards), given_up=())._put_away(self.given_up)
        if self.phase == "deal" and len(state.hand) < hand_size(self.setup):
            return state
        if not all(hands):
            return replace(state, seat=(self.seat + 1) % self.setup.players)
        if not self.laid:
            return state._ready_to_open()
        state = replace(state, phase="drawn", drawn=cards[0])
        return state if state._player_moves else state._next_turn()  # one that does not fit is kept

    def _put_away(self, cards: tuple[str, ...]) -> Self:
        if cards and self.deck[cards[0]].kind == "once":
            return replace(self, gone=self.gone + cards)  # in the bag it would stall games
        return replace(self, bag=self.bag + cards)

    def _ready_to_open(self) -> Self:
        if self._set_aside(self.setup):
            return replace(self, phase="open", seat=self.setup.first)
        for seat in self._from_seat(self.setup.first):  # the youngest holder opens
            if self._held("once", seat):
                return replace(self, phase="open", seat=seat)
        return replace(self, phase="trade", seat=self.setup.first)

    def _after_opening(self, action: Action) -> Self:
        state = replace(self, phase="play", laid=((action.spaces[0], action.cards[0]),))
        if self._set_aside(self.setup):  # it cost no card, so it is not the opener's turn
            return replace(state, gone=without(self.gone, action.cards))
        hands = self._with_hand(self.seat, without(self.hand, action.cards))
        return replace(state, hands=hands, seat=(self.seat + 1) % self.setup.players)

    def _after_verdict(self, match: bool) -> Self:
        if match:
            return replace(self, phase="over", reason="ending", turns=self.turns + 1)
        assert self.ending is not None
        state = replace(self, phase="retell", hands=self._with_hand(self.seat, (self.ending,)), ending=None)
        return state if self.tellings_left else state._next_turn()

    def _next_turn(self) -> Self:
        turns, seat = self.turns + 1, (self.seat + 1) % self.setup.players
        if turns >= TURN_LIMIT:
            return replace(self, phase="over", reason="turn-limit", turns=turns, drawn=None, tellings=0)
        return replace(self, phase="play", seat=seat, turns=turns, drawn=None, tellings=0)

    def view(self, seat: int | None) -> NeverEndingView:
        return NeverEndingView(
            **self._seen_by(seat),
            board=self.laid,
            latest=self.chain.latest if self.laid else None,
            open_spaces=self.chain.open_spaces if self.laid else (),
            boxed_in=bool(self.laid) and not self.chain.open_spaces,
            bag=len(self.bag),
            gone=self.gone,
            drawn=self.drawn if seat == self.seat else None,
            # A refused End has been shown to the table, so it stays in sight while it is retold.
            ending=self.hand[0] if self.phase == "retell" else self.ending,
            tellings=self.tellings,
            turns=self.turns,
            swaps=self.swaps,
            lacking=self.lacking,
        )

    def outcome(self) -> Outcome | None:
        if self.reason is None:
            return None
        winners = [self.seat] if self.reason == "ending" else []
        return self._won_by(winners, self.reason, _EXPLANATIONS[self.reason])

    def all_cards(self) -> tuple[str, ...]:
        held = (card for hand in self.hands for card in hand)
        ending = (self.ending,) if self.ending else ()
        return (*held, *self.bag, *(card for _, card in self.laid), *self.gone, *self.given_up, *ending)


def hand_size(setup: Setup) -> int:
    return SHORT_HAND if "short" in setup.options else HAND


BOARD_OPTIONS = {
    "short": "Five cards each, and one of them is an End. The Once Upon a Time card is ready to lay.",
    "shed": "When stuck, you may drop a spare End or Once Upon a Time card without drawing.",
    "easy": "When none of your colours fits, you may lay beside any card on the board.",
}
LAYING = (
    "Lay a card on a space of its own colour, sharing an edge with the last card laid.",
    "A blue character may bring one white action card, on any space beside it. Tell about both.",
    "If there is no room beside the last card, lay beside any card and tell about both.",
    "If nothing fits, swap one card with the bag. If the new card fits, lay it at once.",
)

GAME = Game(
    name="never-ending",
    title="Never Ending Stories",
    summary="Lay pictures on the board, tell one tale together, and race to end it.",
    state=NeverEndingState,
    family="board",
    hand=HAND,
    options=BOARD_OPTIONS,
    options_for_the_young=("short", "easy", "shed"),
    judges_endings=True,
    opens_with_card=True,
    hands_on_sentences=True,
    first_seat_rotates=False,
    game_for_one="solo",
    menu_place=1,
    how_to_play=(
        "Everybody gets a hand of cards. A Once Upon a Time card in the middle begins the story.",
        "On your turn, put your picture into the story and stop mid-sentence for the next teller.",
        *LAYING,
        "A wild goes on any empty space, and you tell nothing.",
        "When your only card is an End, give the story that kind of ending to win.",
    ),
)
