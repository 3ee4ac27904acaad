"""The seats that no person fills: computer players, chance and the judge."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from narrator.errors import ModelError, UserError
from narrator.models import Download, Model
from narrator.opponents import choose, roll
from narrator.table.entries import Entry, Opinion, Played, Undo
from narrator.table.history import History
from narrator.table.plan import Plan
from narrator.table.position import Position, Task
from narrator.table.racing import jolly_call, race, reactions
from narrator.table.retelling import retelling
from narrator.telling import Storyteller, join_story
from narrator.telling.style import Telling, Voice
from rules import CHANCE, JUDGE, Action, Mood, NeverEndingState, RememberState
from rules.actions import Ruling
from rules.never_ending import TELLINGS

if TYPE_CHECKING:
    from narrator.judging import Judge


_PLAIN_ENDING = "They found the way home and had a party."
_FRESH_STARTS = 4
_STEERING_HAND = 3
"""With this few cards left, a storyteller steers toward its End card."""


class Computers:
    """Works out what comes next, and changes nothing. The same history gives the same answer."""

    def __init__(self, model: Model | None, script: Sequence[Action] = ()) -> None:
        self.model = model
        self._script = list(script)
        self._thinking = threading.Lock()
        self._thought: tuple[object, Telling] | None = None

    @cached_property
    def judge(self) -> "Judge":
        from narrator.judging import Judge

        return Judge(self._needed_model())

    def storyteller(self, history: History, voice: Voice | None = None) -> Storyteller:
        plan = history.now.plan
        return Storyteller(
            self._needed_model(), plan.level, voice or "gentle", plan.seed + history.game_number
        )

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

    def next_entries(self, history: History) -> Sequence[Entry]:
        """What happens next if the computer does it, whoever's turn it is."""
        now, scripted = history.now, self._scripted(history)
        if now.state.to_act == (CHANCE,):
            return [Played(action=scripted or roll(now.state, history.rng("draw")))]
        if now.opinion:
            return [self._another_go(history) or ruling(now.opinion, None)]
        if now.state.to_act == (JUDGE,):
            return [self._opinion(now)]
        if scripted:
            return [self.play(history, scripted)]
        if now.state.phase == "race":
            return race(history, reactions(history, leaving_out=()))
        view = now.state.view(now.waiting.seats[0])
        return [self.play(history, choose(now.plan.setup, view, now.plan.difficulty, history.rng("move")))]

    def _scripted(self, history: History) -> Action | None:
        """The script's next action, for as long as the game has kept to it."""
        done = history.now.actions
        if done >= len(self._script):
            return None
        played = [entry.action for _, entry in history.trail if isinstance(entry, Played)]
        return self._script[done] if played == self._script[:done] else None

    def _another_go(self, history: History) -> Undo | None:
        """A scripted ending starts afresh when its last telling is refused, lest a rival end instead."""
        state, opinion = history.now.state, history.now.opinion
        if not (self._script and opinion and isinstance(state, NeverEndingState)):
            return None
        if opinion.judged == "match" or state.tellings < TELLINGS or history.undos >= _FRESH_STARTS:
            return None
        # Each telling is an ending, an opinion and a verdict, and the last verdict is not in yet.
        return Undo(undo=3 * TELLINGS - 1)

    def play(self, history: History, move: Action) -> Played:
        """The move with its words."""
        now = history.now
        seed = history.rng(f"words {history.undos}").getrandbits(31)
        voice = now.plan.players[int(move.seat)].voice
        if now.needs_picture(move):
            move = replace(move, picture=self._invent(history))
        task = now.task(move)
        if task is None:
            return now.spoken(move)
        if task.kind == "retelling":
            return Played(
                action=move, text=retelling(history, int(move.seat), may_forget=not self._scripted(history))
            )
        question = (now.pieces, move, task, seed)
        with self._thinking:
            # The last answer is kept, so that a turn told ahead of time is not told again.
            if self._thought is None or self._thought[0] != question:
                self._thought = (question, self._tell(history, move, task, voice, seed))
            told = self._thought[1]
        name = self._needed_model().name
        other = None if name == history.header.model else name
        return Played(action=move, text=told.text, source=told.source, model=other)

    def _invent(self, history: History) -> str:
        now, rng = history.now, history.rng("jolly")
        if now.plan.setup.game == "pizza":
            return jolly_call(rng)
        return self.storyteller(history).invent_picture(now.pieces, seed=rng.getrandbits(31)).name

    def ideas(self, history: History, move: Action) -> list[Telling]:
        now, seed = history.now, history.rng("ideas").getrandbits(31)
        task = now.task(move)
        if task is None or task.kind == "retelling":
            return []
        teller = self.storyteller(history)
        if task.mood:
            return [teller.end(now.pieces, task.mood, seed=seed)]
        pictures = task.pictures
        if now.needs_picture(move) and not move.picture:
            pictures = (teller.invent_picture(now.pieces, seed=seed),)
        return teller.ideas(now.pieces, pictures, shape=task.shape, seed=seed)

    def _tell(self, history: History, move: Action, task: Task, voice: Voice | None, seed: int) -> Telling:
        now, teller = history.now, self.storyteller(history, voice)
        if task.mood:
            return teller.end(now.pieces, task.mood, seed=seed)
        return teller.tell(now.pieces, task.pictures, shape=task.shape, toward=_heading(now, move), seed=seed)

    def _opinion(self, now: Position) -> Opinion:
        turn = now.turns[-1]
        if isinstance(now.state, RememberState):
            from narrator.judging.retelling import check_retelling

            checked = check_retelling(turn.text, now.state.story_pictures(), now.pieces)
            return Opinion(judged="match" if checked.passed else "mismatch", reason=checked.reason)
        mood = turn.laid[0].mood
        assert mood is not None
        story = join_story(now.pieces)
        verdict = self.judge.check(turn.text, mood, story)
        if verdict.model_failed:
            # A model that is down leaves the game waiting. One that only stumbles on this ending would
            # stumble again after every resume, so that ending goes unjudged.
            if self.judge.check(_PLAIN_ENDING, "happy").model_failed:
                raise ModelError(verdict.reason)
            verdict = self.judge.check(turn.text, mood, story)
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


def _heading(now: Position, move: Action) -> Mood | None:
    left = [now.state.deck[card] for card in now.state.hands[int(move.seat)] if card not in move.cards]
    return next((card.mood for card in left if card.mood), None) if len(left) <= _STEERING_HAND else None
