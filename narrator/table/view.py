"""What a seat is asked and may see. Front ends draw this, and decide nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from narrator.games import Turn, who_won
from narrator.table.entries import Opinion, Played
from narrator.table.history import History
from narrator.table.plan import Plan
from narrator.table.position import Position, Waiting
from narrator.telling import open_sentence
from rules import Action, Series, Task, View

_GLANCE_SECONDS = 0.8
_SECONDS_A_WORD = 0.1
_LONGEST_SECONDS = 4.0


@dataclass(frozen=True)
class Offer:
    """A move that the seat may make, and what goes with it."""

    move: Action
    task: Task | None
    invents: bool
    """It plays the jolly, so its `picture` must be set."""
    risky: bool


@dataclass(frozen=True)
class SeatPrompt:
    """What one seat is asked when it is to move."""

    greeting: str
    question: str
    offers: tuple[Offer, ...]
    why_not: Mapping[str, str]
    """For each card in the hand that no move begins with."""


@dataclass(frozen=True)
class Returned:
    """A person's words, handed back after an undo or a refused ending."""

    move: Action
    text: str
    tip: str = ""


@dataclass(frozen=True)
class TableView:
    version: int
    plan: Plan
    """Holds the seed and the stack, so it is for front ends and is not to be sent on whole."""
    waiting: Waiting
    game: View
    prompt: SeatPrompt | None
    turns: tuple[Turn, ...]
    """Where the story is hidden, only what was last said aloud, and nothing while a person retells."""
    turns_taken: int
    """How many there have been. `turns` are the latest of them."""
    pieces: int
    """How many the current story has, an opening with no card aside."""
    after_opening: bool
    """Such an opening is all that the story has."""
    open_sentence: str
    opinion: Opinion | None
    judging: str | None
    """Whether the judge has an "ending" or a "retelling" before it."""
    tellings_left: int
    can_undo: bool
    last_person: int | None
    """Whose move an undo would take back."""
    series: Series | None
    game_number: int
    title: str | None
    returned: Returned | None = None

    @classmethod
    def of(cls, history: History, seat: int | None) -> Self:
        now = history.now
        game, waiting = now.state.view(seat), now.waiting
        handed_on = now.plan.game.hands_on_sentences or _after_opening(now)
        return cls(
            version=history.version,
            plan=now.plan,
            waiting=waiting,
            game=game,
            prompt=_prompt(now, game) if waiting.kind == "move" and seat in waiting.seats else None,
            turns=now.heard(),
            turns_taken=len(now.announced),
            pieces=len(now.card_pieces),
            after_opening=_after_opening(now),
            open_sentence=open_sentence(now.pieces) if handed_on else "",
            opinion=now.opinion,
            judging=now.told if waiting.kind in ("judge", "ruling") else None,
            tellings_left=now.state.tellings_left,
            can_undo=bool(history.undoable),
            last_person=_last_person(history),
            series=now.series,
            game_number=history.game_number,
            title=now.title,
            returned=_returned(history, seat) if waiting.kind == "move" and seat in waiting.seats else None,
        )

    @property
    def result(self) -> str:
        """Who won, once the game is over."""
        outcome = self.game.outcome
        return self.plan.gameplay.result(outcome.winners, self.plan.names) if outcome else ""

    @property
    def series_result(self) -> str:
        series = self.series
        return who_won(series.leaders, self.plan.names) if series and series.finished else ""


def _after_opening(now: Position) -> bool:
    return bool(now.story) and not now.card_pieces


def _prompt(now: Position, game: View) -> SeatPrompt:
    assert game.seat is not None
    state, gameplay = now.state, now.plan.gameplay
    playable = {move.cards[0] for move in game.moves if move.cards}
    return SeatPrompt(
        greeting=now.plan.players[game.seat].greeting,
        question="Which card comes after the opening?"
        if _after_opening(now) and len(game.moves) > 1
        else gameplay.question(game),
        offers=tuple(Offer(m, now.task(m), state.invents_picture(m), state.is_risky(m)) for m in game.moves),
        why_not={
            card: gameplay.why_not(game, state.deck[card]) for card in game.hand if card not in playable
        },
    )


def _returned(history: History, seat: int | None) -> Returned | None:
    for actions, undone in reversed(history.taken_back):
        if actions == history.now.actions and undone.action.seat == seat:
            return Returned(undone.action, undone.text)
    tip = ""
    for before, entry in reversed(history.trail):
        if isinstance(entry, Opinion):
            tip = "" if entry.judged == "match" else entry.tip or entry.reason
        elif isinstance(entry, Played) and entry.action.seat == seat and entry.text:
            task = before.task(entry.action)
            refused = task and task.kind == "ending" and entry.source == "human"
            return Returned(entry.action, entry.text, tip) if refused else None
    return None


def _last_person(history: History) -> int | None:
    return history.trail[-history.undoable][0].waiting.seats[0] if history.undoable else None


def hides_hand(now: Position, seat: int, screen: Sequence[int], overlooked: bool = False) -> bool:
    """Whether a screen, given as the seats of the people who look at it, must keep this hand covered."""
    return (overlooked or set(screen) != {seat}) and bool(now.state.hands[seat]) and not now.state.face_up


def seat_shown(now: Position, screen: Sequence[int], asking: int | None, overlooked: bool) -> int | None:
    """Whose view a screen gets. Where people share one, a secret hand shows only when its owner asks."""
    if len(screen) == 1 and not overlooked:
        return screen[0]
    if asking in screen and now.plan.game.races:
        return asking
    seat = now.waiting.seats[0] if now.waiting.kind == "move" else None
    if seat is None or seat not in screen:
        return None
    return seat if seat == asking or not hides_hand(now, seat, screen, overlooked) else None


def reading_seconds(turn: Turn | None) -> float:
    """Time to take in a turn before a computer's next one lands."""
    words = len(turn.text.split()) if turn and turn.source != "human" else 0
    return min(_GLANCE_SECONDS + _SECONDS_A_WORD * words, _LONGEST_SECONDS)
