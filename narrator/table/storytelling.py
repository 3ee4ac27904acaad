"""Every call that the table makes to the storyteller."""

import threading
from collections.abc import Iterable

from narrator.games import Turn, stories_in
from narrator.models import Model
from narrator.table.history import History
from narrator.table.position import Position
from narrator.telling import Piece, Storyteller, Telling, Voice
from rules import Action, Task

_LAST_TURNS = 4
"""With this few turns left, the story tightens."""


def _pieces(now: Position, turns: Iterable[Turn]) -> tuple[Piece, ...]:
    players = now.plan.players
    return tuple(
        Piece(turn.piece, turn.pictures, None if turn.is_opening else players[turn.seat].voice)
        for turn in turns
    )


def story_so_far(now: Position) -> tuple[Piece, ...]:
    return _pieces(now, now.story)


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
                    told = teller.end(story, task.mood, seed=seed)
                else:
                    late = (now.state.turns_left or _LAST_TURNS + 1) <= _LAST_TURNS
                    told = teller.tell(story, task.pictures, shape=task.shape, late=late, seed=seed)
                self._thought = (question, told)
            return self._thought[1]

    def ideas(self, history: History, move: Action, task: Task) -> list[Telling]:
        story, teller = story_so_far(history.now), self._teller(history)
        pictures, seed = task.pictures, history.rng("ideas").getrandbits(31)
        if task.mood:
            return [teller.end(story, task.mood, seed=seed)]
        if history.now.state.invents_picture(move) and not move.picture:
            pictures = (teller.invent_picture(story, seed=seed),)
        return teller.ideas(story, pictures, shape=task.shape, seed=seed)

    def question(self, history: History) -> Telling:
        seed = history.rng("question").getrandbits(31)
        return self._teller(history).question(story_so_far(history.now), seed=seed)

    def invent_picture(self, history: History) -> str:
        seed = history.rng("jolly").getrandbits(31)
        return self._teller(history).invent_picture(story_so_far(history.now), seed=seed).name

    def title(self, history: History) -> Telling:
        """For a finished game's first story."""
        pieces = _pieces(history.now, stories_in(history.now.turns)[0])
        return self._teller(history).title(pieces, seed=history.rng("title").getrandbits(31))
