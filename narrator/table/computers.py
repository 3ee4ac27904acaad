"""The seats that no person fills: computer players, chance and the judge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from narrator.errors import ModelError, UserError
from narrator.judging import Judge, check_retelling
from narrator.models import Download, Model
from narrator.safety import SafetyCheck
from narrator.table.entries import Opinion, Played, SaveEntry, Undo
from narrator.table.history import History
from narrator.table.plan import Plan
from narrator.table.position import Position
from narrator.table.racing import race, reactions
from narrator.table.storytelling import Storytelling
from narrator.telling import join_story
from rules import CHANCE, JUDGE, TELLINGS, Action, Ruling

_FRESH_STARTS = 4


class Computers:
    """Works out what comes next, and changes nothing. The same history gives the same answer."""

    def __init__(self, model: Model | None, script: Sequence[Action] = ()) -> None:
        self.model = model
        self._script = list(script)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self._needed_model())

    @cached_property
    def storytelling(self) -> Storytelling:
        return Storytelling(self._needed_model())

    def _needed_model(self) -> Model:
        if self.model is None:
            raise UserError("That needs a model, and this game was opened without one.")
        return self.model

    def _equipment(self, plan: Plan) -> list[Model | SafetyCheck | Judge]:
        if not plan.needs_model:
            return []
        model = self._needed_model()
        return [model, self.judge if plan.game.judges_endings else SafetyCheck(model)]

    def downloads(self, plan: Plan) -> list[Download]:
        return list({d.name: d for needed in self._equipment(plan) for d in needed.downloads()}.values())

    def prepare(self, plan: Plan) -> None:
        for needed in self._equipment(plan):
            needed.prepare()

    def at_once(self, history: History) -> SaveEntry | None:
        """What follows with no pause. A computer seen to think about a disguised move would give it away."""
        now = history.now
        if now.state.to_act == (CHANCE,) or (now.opinion and not now.plan.people):
            return self.next_entries(history)[0]
        if now.waiting.kind != "computer" or not any(
            now.state.disguise(move) is not None for move in now.state.legal_moves(now.waiting.seats[0])
        ):
            return None
        move = self._scripted(history) or self._choice(history)
        return None if now.state.disguise(move) is None else now.spoken(move)

    def next_entries(self, history: History) -> Sequence[SaveEntry]:
        """What happens next if the computer does it, whoever's turn it is."""
        now, scripted = history.now, self._scripted(history)
        if now.state.to_act == (CHANCE,):
            return [Played(action=scripted or now.plan.gameplay.roll(now.state, history.rng("draw")))]
        if now.opinion:
            return [self._another_go(history) or ruling(now.opinion, None)]
        if now.state.to_act == (JUDGE,):
            return [self._opinion(now)]
        if scripted:
            return [self.play(history, scripted)]
        if now.state.racing:
            return race(history, reactions(history, leaving_out=()))
        return [self.play(history, self._choice(history))]

    def _choice(self, history: History) -> Action:
        now = history.now
        view = now.state.view(now.waiting.seats[0])
        return now.plan.gameplay.choose(view, now.plan.difficulty, history.rng("move"))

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
        if not (self._script and opinion and history.now.told == "ending"):
            return None
        if opinion.judged == "match" or state.tellings_left or history.undos >= _FRESH_STARTS:
            return None
        # Each telling is an ending, an opinion and a verdict, and the last verdict is not in yet.
        return Undo(undo=3 * TELLINGS - 1)

    def play(self, history: History, move: Action) -> Played:
        """The move with its words."""
        now, gameplay = history.now, history.now.plan.gameplay
        if now.state.invents_picture(move):
            picture = gameplay.jolly_picture(history.rng("jolly"))
            move = replace(move, picture=picture or self.storytelling.invent_picture(history))
        task = now.task(move)
        if task is None:
            return now.spoken(move)
        if task.kind == "retelling":
            view, skill = (
                now.state.view(int(move.seat)),
                None if self._scripted(history) else now.plan.difficulty,
            )
            return Played(
                action=move, text=gameplay.retell(view, now.card_pieces, skill, history.rng("recall"))
            )
        told = self.storytelling.tell(history, move, task)
        name = self._needed_model().name
        other = None if name == history.header.model else name
        return Played(action=move, text=told.text, source=told.source, model=other)

    def _opinion(self, now: Position) -> Opinion:
        turn = now.turns[-1]
        if now.told == "retelling":
            story = now.card_pieces
            checked = check_retelling(turn.text, [t.pictures[0] for t in story], [t.piece for t in story])
            return Opinion(judged="match" if checked.passed else "mismatch", reason=checked.reason)
        mood = turn.laid[0].mood
        assert mood is not None
        for _ in range(2):
            # A model that is down leaves the game waiting. One that only stumbles on this ending would
            # stumble again after every resume, so after a second try that ending goes unjudged.
            verdict = self.judge.check(turn.text, mood, join_story(now.pieces), level=now.plan.level)
            if verdict.outage:
                raise ModelError(verdict.reason)
            if not verdict.model_failed:
                break
        return Opinion(judged=verdict.verdict, reason=verdict.reason, tip=verdict.tip)


def ruling(opinion: Opinion, fits: bool | None) -> Played:
    """The verdict that counts: the people's if they give one, or else the judge's."""
    judged: Ruling = "mismatch" if opinion.judged == "not_judged" else opinion.judged
    verdict: Ruling = judged if fits is None else "match" if fits else "mismatch"
    return Played(
        action=Action(JUDGE, "verdict", verdict=verdict),
        source="rules" if fits is None else "human",
        overruled=judged not in (verdict, "unsure"),
    )
