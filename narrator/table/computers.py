"""The seats that no person fills: computer players, chance and the judge."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from narrator.errors import ModelError, UserError
from narrator.models import Download, Model
from narrator.opponents import Reaction, choose, react, recall, roll, settle
from narrator.table.entries import Opinion, Played
from narrator.table.history import History
from narrator.table.plan import Plan
from narrator.table.position import Position, Task
from narrator.telling import Storyteller, join_story, picture_spans
from narrator.telling.safety import unsafe
from narrator.telling.style import Telling, Voice
from rules import CHANCE, JUDGE, Action, Card, Mood, RememberState
from rules.actions import Ruling

if TYPE_CHECKING:
    from narrator.judging import Judge

Result = TypeVar("Result")

OPENING = "Once upon a time"
_STEERING_HAND = 3
"""With this few cards left, a storyteller steers toward its End card."""
# Pizza! has no model to invent the jolly's picture.
_JOLLY_CALLS = ("dinosaur", "jellyfish", "spaghetti", "trampoline", "volcano", "walrus", "yeti", "yo-yo")


class Computers:
    """Works out what comes next, and changes nothing. The same history gives the same answer."""

    def __init__(self, model: Model | None) -> None:
        self.model = model
        self._thinking = threading.Lock()
        self._thoughts: dict[str, tuple[object, Any]] = {}

    @cached_property
    def judge(self) -> "Judge":
        from narrator.judging import Judge

        return Judge(self._needed_model())

    def storyteller(self, now: Position, voice: Voice | None = None) -> Storyteller:
        return Storyteller(self._needed_model(), now.plan.level, voice or "gentle")

    def _needed_model(self) -> Model:
        if self.model is None:
            raise UserError("That needs a model, and this game was opened without one.")
        return self.model

    def _equipment(self, plan: Plan) -> "list[Model | Judge]":
        if not plan.needs_model:
            return []
        return [self._needed_model(), self.judge] if plan.needs_judge else [self._needed_model()]

    def downloads(self, plan: Plan) -> list[Download]:
        return list({d.name: d for needed in self._equipment(plan) for d in needed.downloads()}.values())

    def prepare(self, plan: Plan) -> None:
        for needed in self._equipment(plan):
            needed.prepare()

    def next_entries(self, history: History) -> Sequence[Played | Opinion]:
        now = history.now
        if now.state.to_act == (CHANCE,):
            return [Played(action=roll(now.state, history.rng("draw")))]
        if now.state.to_act == (JUDGE,):
            return [ruling(now.opinion, None)] if now.opinion else [self._opinion(now)]
        if now.state.phase == "race":
            return race(history, [])
        view = now.state.view(now.waiting.seats[0])
        return [self.play(history, choose(now.plan.setup, view, now.plan.difficulty, history.rng("move")))]

    def play(self, history: History, move: Action) -> Played:
        """The move with its words."""
        now = history.now
        seed = history.rng(f"words {history.undos}").getrandbits(31)
        voice = now.plan.players[int(move.seat)].voice
        if now.needs_picture(move):
            move = replace(move, picture=self.invent(history, voice))
        task = now.task(move)
        if task is None:
            return spoken(now, move)
        if task.kind == "retelling":
            return Played(action=move, text=_retelling(history, int(move.seat)))
        told = self._once(
            "words", (now.pieces, move, task, seed), lambda: self._tell(now, move, task, voice, seed)
        )
        name = self._needed_model().name
        other = None if name == history.header.model else name
        return Played(action=move, text=told.text, source=told.source, model=other)

    def invent(self, history: History, voice: Voice | None) -> str:
        """A picture for the jolly."""
        now, rng = history.now, history.rng("jolly")
        if now.plan.setup.game == "pizza":
            return rng.choice(_JOLLY_CALLS)
        teller, seed = self.storyteller(now, voice), rng.getrandbits(31)
        return self._once(
            "jolly", (now.pieces, seed), lambda: teller.invent_picture(now.pieces, seed=seed)
        ).name

    def ideas(self, history: History, move: Action) -> list[Telling]:
        now, seed = history.now, history.rng("ideas").getrandbits(31)
        task = now.task(move)
        if task is None or task.kind == "retelling":
            return []
        teller = self.storyteller(now)
        if task.mood:
            return [teller.end(now.pieces, task.mood, seed=seed)]
        if now.needs_picture(move) and not move.picture:
            return teller.ideas(now.pieces, [teller.invent_picture(now.pieces, seed=seed)], seed=seed)
        return teller.ideas(now.pieces, task.pictures, seed=seed)

    def _tell(self, now: Position, move: Action, task: Task, voice: Voice | None, seed: int) -> Telling:
        teller = self.storyteller(now, voice)
        if task.mood:
            return teller.end(now.pieces, task.mood, seed=seed)
        return teller.tell(now.pieces, task.pictures, shape=task.shape, toward=_heading(now, move), seed=seed)

    def _once(self, topic: str, question: object, think: Callable[[], Result]) -> Result:
        """Keeps the last answer, so that a turn told ahead of time is not told again."""
        with self._thinking:
            if topic not in self._thoughts or self._thoughts[topic][0] != question:
                self._thoughts[topic] = (question, think())
            return cast(Result, self._thoughts[topic][1])

    def _opinion(self, now: Position) -> Opinion:
        turn = now.turns[-1]
        if isinstance(now.state, RememberState):
            from narrator.judging.retelling import check_retelling

            checked = check_retelling(turn.text, now.state.story_pictures(), now.pieces)
            return Opinion(judged="match" if checked.passed else "mismatch", reason=checked.reason)
        mood = turn.laid[0].mood
        assert mood is not None
        verdict = self.judge.check(turn.text, mood, join_story(now.pieces))
        if verdict.model_failed:
            raise ModelError(verdict.reason)
        return Opinion(judged=verdict.verdict, reason=verdict.reason, tip=verdict.tip)


def ruling(opinion: Opinion, fits: bool | None) -> Played:
    """The verdict that counts: the people's if they give one, or else the judge's (GN-26)."""
    judged: Ruling = "mismatch" if opinion.judged == "not_judged" else opinion.judged
    verdict: Ruling = judged if fits is None else "match" if fits else "mismatch"
    return Played(
        action=Action(JUDGE, "verdict", verdict=verdict),
        source="rules" if fits is None else "human",
        overruled=judged not in (verdict, "unsure"),
    )


def spoken(now: Position, move: Action) -> Played:
    """A move whose words, if it has any, are given by the rules."""
    if move.kind == "open":
        return Played(action=move, text=OPENING)
    if move.kind == "call" or move.named:
        word = now.state.deck.picture(move.cards[0], move.picture).name
        return Played(action=move, text=f"{word[:1].upper()}{word[1:]}!")
    return Played(action=move)


def reactions(history: History) -> list[Reaction]:
    """How each computer in a Pizza! race answers the call."""
    now, found = history.now, []
    for seat in now.state.to_act:
        if isinstance(seat, int) and seat not in now.plan.people:
            rng = history.rng(f"race {seat}")
            reaction = react(now.plan.setup, now.state.view(seat), now.plan.difficulty, rng)
            move = reaction.action
            if move.named and now.needs_picture(move):
                move = replace(move, picture=rng.choice(_JOLLY_CALLS))
            found.append(Reaction(move, reaction.seconds))
    return found


def race(history: History, people: Sequence[Reaction]) -> list[Played]:
    """Everybody's answer to a call, in the order they came."""
    now = history.now
    return [
        spoken(now, move) for move in settle(now.state, [*people, *reactions(history)], history.rng("ties"))
    ]


def names(word: str, card: Card) -> bool:
    """Other names and a child's spelling count, and any word names the jolly (GP-4, GP-8)."""
    from narrator.judging.retelling import check_retelling

    return bool(word.strip()) and (card.kind == "jolly" or check_retelling(word, [card]).passed)


def _heading(now: Position, move: Action) -> Mood | None:
    left = [now.state.deck[card] for card in now.state.hands[int(move.seat)] if card not in move.cards]
    return next((card.mood for card in left if card.mood), None) if len(left) <= _STEERING_HAND else None


def _retelling(history: History, seat: int) -> str:
    now = history.now
    assert isinstance(now.state, RememberState)
    pictures, pieces = now.state.story_pictures(), now.pieces
    order = recall(now.state.view(seat), now.plan.difficulty, history.rng("recall"))
    return (
        " ".join(_repeat(pieces[n], pictures[n]) for n in order) or "Oh dear, I have forgotten how it goes."
    )


def _repeat(piece: str, picture: Card) -> str:
    """A piece as a computer says it again: with its picture, and never with unsafe words."""
    mention = f"Then came the {picture.name}."
    if unsafe(mention):
        mention = "Then came something else."
    if unsafe(piece):
        return mention
    sentence = piece[:1].upper() + piece[1:] + ("" if piece.rstrip("\"'”’)").endswith(tuple(".!?…")) else ".")
    return sentence if picture_spans(piece, [picture]) else f"{sentence} {mention}"
