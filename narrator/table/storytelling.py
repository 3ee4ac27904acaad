"""Every call that the table makes to the storyteller."""

import threading
from dataclasses import dataclass

from narrator.games import stories_in
from narrator.models import Model
from narrator.table.history import History
from narrator.table.position import Position
from narrator.telling import Storyteller, Telling, Voice
from rules import Action, Card, Mood, Task

_STEERING_HAND = 3
"""With this few cards left, a storyteller steers toward its End card."""


@dataclass(frozen=True)
class Piece:
    text: str
    cards: tuple[Card, ...]
    """The pictures that it had to bring in."""
    voice: Voice | None
    """Of the computer whose turn it was, or None for a person's words."""


@dataclass(frozen=True)
class StorySoFar:
    pieces: tuple[Piece, ...]
    turns_left: int | None
    """About how many more the game will last, or None if nobody can tell."""

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(piece.text for piece in self.pieces)


def story_so_far(now: Position) -> StorySoFar:
    players = now.plan.players
    pieces = (
        Piece(turn.piece, turn.pictures, None if turn.is_opening else players[turn.seat].voice)
        for turn in now.story
    )
    return StorySoFar(tuple(pieces), now.state.turns_left)


class Storytelling:
    """The same history always asks the same of the model."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._thinking = threading.Lock()
        self._thought: tuple[object, Telling] | None = None

    def _teller(self, history: History, voice: Voice | None = None) -> Storyteller:
        plan = history.now.plan
        return Storyteller(self._model, plan.level, voice or "gentle", plan.seed + history.game_number)

    def tell(self, history: History, move: Action, task: Task) -> Telling:
        """The last answer is kept, so that a turn told ahead of time is not told again."""
        now, seed = history.now, history.words_seed
        story, teller = story_so_far(now), self._teller(history, now.plan.players[int(move.seat)].voice)
        question = (story, move, task, seed)
        with self._thinking:
            if self._thought is None or self._thought[0] != question:
                if task.mood:
                    told = teller.end(story.texts, task.mood, seed=seed)
                else:
                    toward = _heading(now, move)
                    told = teller.tell(story.texts, task.pictures, shape=task.shape, toward=toward, seed=seed)
                self._thought = (question, told)
            return self._thought[1]

    def ideas(self, history: History, move: Action, task: Task) -> list[Telling]:
        story, teller = story_so_far(history.now), self._teller(history)
        pictures, seed = task.pictures, history.rng("ideas").getrandbits(31)
        if task.mood:
            return [teller.end(story.texts, task.mood, seed=seed)]
        if history.now.state.invents_picture(move) and not move.picture:
            pictures = (teller.invent_picture(story.texts, seed=seed),)
        return teller.ideas(story.texts, pictures, shape=task.shape, seed=seed)

    def invent_picture(self, history: History) -> str:
        seed = history.rng("jolly").getrandbits(31)
        return self._teller(history).invent_picture(story_so_far(history.now).texts, seed=seed).name

    def title(self, history: History) -> Telling:
        """For a finished game's first story."""
        pieces = [turn.piece for turn in stories_in(history.now.turns)[0]]
        return self._teller(history).title(pieces, seed=history.rng("title").getrandbits(31))


def _heading(now: Position, move: Action) -> Mood | None:
    left = [now.state.deck[card] for card in now.state.hands[int(move.seat)] if card not in move.cards]
    return next((card.mood for card in left if card.mood), None) if len(left) <= _STEERING_HAND else None
