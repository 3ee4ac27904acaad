"""The one protocol that every game follows."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from rules.actions import CHANCE, JUDGE, TELLING_KINDS, Action, IllegalMove, Seat
from rules.board import Board
from rules.cards import Card, Mood
from rules.deck import Deck, Family

TELLINGS = 3
"""How many times an ending may be told in one turn."""

Hands = tuple[tuple[str, ...], ...]
Shape = Literal["open", "sentence", "close"]
"""How a turn's words stop: in mid-sentence, at a full stop, or by closing the story."""


class Setup(BaseModel):
    """Everything that is settled before the first card is drawn."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    game: str
    players: int
    options: tuple[str, ...] = ()
    first: int = 0
    """The youngest, or the first to lead, tell or deal."""
    deck: Deck
    board: Board | None = None
    stack: tuple[str, ...] | None = None
    """The cards that earlier games left unused, or None for a whole deck."""


class SetupError(ValueError):
    """A game cannot start like this. The message says what to change."""


@dataclass(frozen=True)
class Task:
    """What the words for a move must do."""

    kind: Literal["piece", "ending", "retelling"]
    pictures: tuple[Card, ...] = ()
    shape: Shape = "sentence"
    mood: Mood | None = None


@dataclass(frozen=True)
class Event:
    """Something that the rules did by themselves, which the table would remark on."""

    seat: int
    kind: str
    collected: int | None = None


@dataclass(frozen=True)
class Outcome:
    winners: tuple[int, ...]
    scores: tuple[int, ...]
    reason: str
    explanation: str


@dataclass(frozen=True)
class Draw:
    """Chance takes `count` cards from `pool`. A bag or stack has no order until it is drawn from."""

    pool: tuple[str, ...]
    count: int


@dataclass(frozen=True, kw_only=True)
class View:
    """What one seat may see. An onlooker has no seat, hand or moves."""

    game: str
    seat: int | None
    players: int
    phase: str
    to_act: tuple[Seat, ...]
    hand: tuple[str, ...]
    hand_sizes: tuple[int, ...]
    moves: tuple[Action, ...]
    scores: tuple[int, ...]
    outcome: Outcome | None

    def cards_in_sight(self) -> tuple[str, ...]:
        """The cards whose faces a front end needs in order to draw this."""
        return (*self.hand, *(card for move in self.moves for card in move.cards))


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

    @classmethod
    def cards_to_deal(cls, deck: Deck) -> int:
        return len(deck.ids)

    @classmethod
    def cards_lacking(cls, setup: Setup, hand: int) -> int:
        """How many more cards the deck needs for a deal, if it is above 0."""
        return max(hand * setup.players, 2) - cls.cards_to_deal(setup.deck)

    @property
    def face_up(self) -> bool:
        """Whether a house rule shows everybody the cards that the game would hide."""
        return False

    @property
    def racing(self) -> bool:
        """Whether all who are to act answer at once, with a slap or a hold."""
        return self.phase == "race"

    @property
    def story_number(self) -> int | None:
        """Which story is being told, from 0, in a game that has several."""
        return None

    @property
    def turns_left(self) -> int | None:
        """About how many more turns the game will last, by what all can see. None if nobody can tell."""
        return None

    @property
    def tellings_left(self) -> int:
        """How often the ending being judged may still be told in this turn."""
        return 0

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

    def task(self, action: Action, *, by_person: bool = False) -> Task | None:
        """What the words for a legal move must do, or None if its player tells nothing."""
        if action.kind not in TELLING_KINDS:
            return None
        pictures = tuple(self.deck.picture(card, action.picture) for card in action.cards)
        if (link := self.linked_card(action)) and self.deck[link].is_picture:
            pictures = tuple(dict.fromkeys((*pictures, self.deck[link])))
        return Task("piece", pictures, self._shape(action, by_person))

    def _shape(self, action: Action, by_person: bool) -> Shape:
        return "sentence"

    def linked_card(self, action: Action) -> str | None:
        """The neighbour that joins in, for a card laid away from the chain."""
        return None

    def invents_picture(self, action: Action) -> bool:
        """Whether the move plays the jolly, whose picture its player invents."""
        return any(self.deck[card].kind == "jolly" for card in action.cards)

    def set_words(self, action: Action) -> str:
        """What the rules have a player say with a move that has no task."""
        return ""

    def is_risky(self, action: Action) -> bool:
        """Legal, but worth a warning."""
        return False

    def as_seen(self, action: Action) -> Action | None:
        """As much of a move as the other players see, or None if it is no turn to them."""
        return action

    def disguise(self, action: Action) -> str | None:
        """The kind of turn that a move passes for if it would give a card away, or "" for no turn."""
        return None

    def events(self, after: Self) -> tuple[Event, ...]:
        """What followed by itself from the player's move that led to `after`."""
        return ()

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

    def _seen_by(self, seat: int | None) -> dict[str, Any]:
        if seat is not None and not 0 <= seat < self.setup.players:
            raise ValueError(f"there is no seat {seat}")
        return {
            "game": self.setup.game,
            "seat": seat,
            "players": self.setup.players,
            "phase": self.phase,
            "to_act": self.to_act,
            "hand": () if seat is None else self.hands[seat],
            "hand_sizes": tuple(map(len, self.hands)),
            "moves": () if seat is None else self.legal_moves(seat),
            "scores": self.scores,
            "outcome": self.outcome(),
        }

    def _from_seat(self, seat: int) -> list[int]:
        """Every seat in playing order, beginning with this one."""
        players = self.setup.players
        return [(seat + step) % players for step in range(players)]

    def _with_hand(self, seat: int, hand: tuple[str, ...]) -> Hands:
        return (*self.hands[:seat], hand, *self.hands[seat + 1 :])

    def _won_by(self, winners: Sequence[int], reason: str, explanation: str) -> Outcome:
        scores = tuple(int(seat in winners) for seat in range(self.setup.players))
        return Outcome(tuple(winners), scores, reason, explanation)


@dataclass(frozen=True, kw_only=True)
class Game:
    """What a game declares about itself. Nothing outside its own files asks for its name."""

    name: str
    title: str
    summary: str
    how_to_play: tuple[str, ...]
    state: type[State]
    family: Family
    hand: int
    """The cards dealt to each player."""
    min_players: int = 2
    max_players: int = 6
    default_players: int = 3
    options: Mapping[str, str] = field(default_factory=dict)
    """House rules and variants, all off by default."""
    options_for_the_young: tuple[str, ...] = ()
    """Those that make it a game for ages 5 to 7."""
    tells_story: bool = True
    judges_endings: bool = False
    opens_with_card: bool = False
    """An `open` move lays a card that brings the story's first words."""
    hands_on_sentences: bool = False
    """A teller may leave a sentence open, for the next one to finish."""
    hides_story: bool = False
    """Until the game is over, players get only what was last said aloud, and nothing while retelling."""
    races: bool = False
    """Everybody answers at once, so anybody may need to look at their hand at any time."""
    allows_undo: bool = True
    collects_cards: bool = False
    """Scores are cards collected, not 1 for a winner."""
    first_seat_rotates: bool = True
    uses_colours: bool = True
    fewest_pictures: Callable[[int], int] = lambda players: 0
    """For so many players. A short word list is repeated to make up the number."""
    game_for_one: str = ""
    """The game to suggest to somebody who is alone."""
    menu_place: int = 99

    @property
    def home(self) -> str:
        """What the game's own module or folder is called in every layer."""
        return self.state.__module__.rpartition(".")[2]


def without(cards: Iterable[str], taken: Iterable[str]) -> tuple[str, ...]:
    """The cards left when one copy of each is taken."""
    left = list(cards)
    for card in taken:
        left.remove(card)
    return tuple(left)


def highest(scores: Sequence[int]) -> tuple[int, ...]:
    """The seats with the top score. Ties are shared."""
    return tuple(seat for seat, score in enumerate(scores) if score == max(scores))


def _seat_name(seat: Seat) -> str:
    return f"player {seat + 1}" if isinstance(seat, int) else {CHANCE: "the draw", JUDGE: "the judge"}[seat]
