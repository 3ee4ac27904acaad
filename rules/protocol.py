"""The one protocol that every game follows."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self, TypedDict

from rules.actions import CHANCE, JUDGE, Action, IllegalMove, Seat
from rules.cards import Card
from rules.deck import Deck
from rules.setup import GameName, Setup

Reason = Literal["ending", "turn-limit", "gave-up", "most-cards", "last-one-in", "whole-deck"]


@dataclass(frozen=True)
class Outcome:
    winners: tuple[int, ...]
    scores: tuple[int, ...]
    reason: Reason
    explanation: str


@dataclass(frozen=True)
class Draw:
    """Chance takes `count` cards from `pool`. A bag or stack has no order until it is drawn from."""

    pool: tuple[str, ...]
    count: int


@dataclass(frozen=True, kw_only=True)
class View:
    """What one seat may see. An onlooker has no seat, hand or moves."""

    game: GameName
    seat: int | None
    players: int
    phase: str
    to_act: tuple[Seat, ...]
    hand: tuple[str, ...]
    hand_sizes: tuple[int, ...]
    moves: tuple[Action, ...]
    scores: tuple[int, ...]
    outcome: Outcome | None


class _Seen(TypedDict):
    game: GameName
    seat: int | None
    players: int
    phase: str
    to_act: tuple[Seat, ...]
    hand: tuple[str, ...]
    hand_sizes: tuple[int, ...]
    moves: tuple[Action, ...]
    scores: tuple[int, ...]
    outcome: Outcome | None


Hands = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True)
class State(ABC):
    setup: Setup = field(repr=False)
    phase: str
    hands: Hands

    @classmethod
    @abstractmethod
    def begin(cls, setup: Setup) -> Self:
        """The state before anything is dealt."""

    @property
    @abstractmethod
    def to_act(self) -> tuple[Seat, ...]:
        """Who may act now: nobody once the game is over, and several seats in a race."""

    @abstractmethod
    def _draw(self) -> Draw:
        """What chance must draw, when it is to act."""

    @abstractmethod
    def _moves(self, seat: Seat) -> tuple[Action, ...]:
        """The moves of a player or judge who is to act."""

    @abstractmethod
    def _objection(self, action: Action) -> IllegalMove | None:
        """The rule that a player's unlisted move breaks."""

    @abstractmethod
    def _after(self, action: Action) -> Self:
        """The state after a legal action."""

    @abstractmethod
    def view(self, seat: int | None) -> View: ...

    @abstractmethod
    def outcome(self) -> Outcome | None: ...

    @abstractmethod
    def all_cards(self) -> tuple[str, ...]:
        """Every card, wherever it is now. Always the whole deck."""

    @property
    def deck(self) -> Deck:
        return self.setup.deck

    @property
    def scores(self) -> tuple[int, ...]:
        outcome = self.outcome()
        return outcome.scores if outcome else (0,) * self.setup.players

    @property
    def carried_stack(self) -> tuple[str, ...] | None:
        """The stack that the next game of a series goes on with, or None for a full shuffle."""
        return None

    def draw(self) -> Draw | None:
        return self._draw() if self.to_act == (CHANCE,) else None

    def legal_moves(self, seat: Seat) -> tuple[Action, ...]:
        """Chance has too many to list: see `draw`."""
        return self._moves(seat) if seat != CHANCE and seat in self.to_act else ()

    def check(self, action: Action) -> None:
        """Raise IllegalMove, naming the rule broken, unless the action may be played now."""
        to_act = self.to_act
        if not to_act:
            raise IllegalMove("the game is over")
        if action.seat not in to_act:
            waiting = " and ".join(_seat_name(seat) for seat in to_act)
            raise IllegalMove(
                f"it is not {_seat_name(action.seat)}'s turn: the game is waiting for {waiting}"
            )
        if action.seat == CHANCE:
            self._check_draw(action)
        elif action not in self._moves(action.seat):
            if unknown := [card for card in action.cards if card not in self.deck]:
                raise IllegalMove(f"there is no card called {unknown[0]!r} in this deck")
            objection = None if action.seat == JUDGE else self._objection(action)
            kinds = " or ".join(dict.fromkeys(move.kind for move in self._moves(action.seat)))
            raise objection or IllegalMove(f"that is not one of the moves allowed now ({kinds})")

    def play(self, action: Action) -> Self:
        self.check(action)
        return self._after(action)

    def pictures(self, action: Action) -> tuple[Card, ...]:
        """The pictures that the words for this move must bring in."""
        if action.kind not in ("lead", "lay", "tell"):
            return ()
        return tuple(self.deck.picture(card, action.picture) for card in action.cards)

    def _check_draw(self, action: Action) -> None:
        draw = self._draw()
        if action != Action(CHANCE, "draw", action.cards) or len(action.cards) != draw.count:
            raise IllegalMove(f"exactly {draw.count} must be drawn now")
        for card, count in Counter(action.cards).items():
            if draw.pool.count(card) < count:
                raise IllegalMove(f"{card!r} is not there to be drawn")

    def _not_held(self, action: Action) -> IllegalMove | None:
        hand = self.hands[int(action.seat)]
        for card in action.cards:
            if hand.count(card) < action.cards.count(card):
                return IllegalMove(f"the {self.deck[card].name} card is not in your hand")
        return None

    def _seen_by(self, seat: int | None) -> _Seen:
        if seat is not None and not 0 <= seat < self.setup.players:
            raise ValueError(f"there is no seat {seat}")
        return _Seen(
            game=self.setup.game,
            seat=seat,
            players=self.setup.players,
            phase=self.phase,
            to_act=self.to_act,
            hand=() if seat is None else self.hands[seat],
            hand_sizes=tuple(map(len, self.hands)),
            moves=() if seat is None else self.legal_moves(seat),
            scores=self.scores,
            outcome=self.outcome(),
        )

    def _from_seat(self, seat: int) -> list[int]:
        """Every seat in playing order, beginning with this one."""
        players = self.setup.players
        return [(seat + step) % players for step in range(players)]

    def _with_hand(self, seat: int, hand: tuple[str, ...]) -> Hands:
        return (*self.hands[:seat], hand, *self.hands[seat + 1 :])

    def _won_by(self, winners: Sequence[int], reason: Reason, explanation: str) -> Outcome:
        scores = tuple(int(seat in winners) for seat in range(self.setup.players))
        return Outcome(tuple(winners), scores, reason, explanation)


def without(cards: Iterable[str], taken: Iterable[str]) -> tuple[str, ...]:
    """The cards left when one copy of each is taken."""
    left = list(cards)
    for card in taken:
        left.remove(card)
    return tuple(left)


def highest(scores: Sequence[int]) -> tuple[int, ...]:
    """The seats with the top score. Ties are shared (GC-10, GP-11)."""
    return tuple(seat for seat, score in enumerate(scores) if score == max(scores))


def _seat_name(seat: Seat) -> str:
    return f"player {seat + 1}" if isinstance(seat, int) else {CHANCE: "the draw", JUDGE: "the judge"}[seat]
