"""Where a game stands after some entries of its record. Pure, so a replay needs no model and no seed."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self, cast

from narrator.table.entries import Covered, Opinion, Played, Titled
from narrator.table.plan import Plan
from narrator.table.transcript import Ending, Transcript, Turn, TurnKind, story_text
from narrator.telling.style import Shape
from narrator.text import one_line
from rules import (
    CHANCE,
    JUDGE,
    Action,
    Card,
    ContinueState,
    IllegalMove,
    Mood,
    NeverEndingState,
    PizzaState,
    Series,
    State,
    start,
)

WaitingKind = Literal["computer", "judge", "move", "listen", "ruling", "race", "next-game", "over"]


@dataclass(frozen=True)
class Waiting:
    kind: WaitingKind
    seats: tuple[int, ...] = ()
    """Who is to act, or whose words are being judged."""

    @property
    def automatic(self) -> bool:
        """Whether `Table.step` is what comes next."""
        return self.kind in ("computer", "judge")


@dataclass(frozen=True)
class Task:
    """What the words for a move must do."""

    kind: Literal["piece", "ending", "retelling"]
    pictures: tuple[Card, ...] = ()
    shape: Shape = "sentence"
    mood: Mood | None = None


@dataclass(frozen=True)
class Position:
    plan: Plan
    state: State
    turns: tuple[Turn, ...] = ()
    actions: int = 0
    opinion: Opinion | None = None
    covered: bool = False
    title: str | None = None
    models: tuple[str, ...] = ()

    @classmethod
    def begin(cls, plan: Plan, model: str | None) -> Self:
        return cls(plan, start(plan.setup), models=(model,) if model else ())

    @cached_property
    def waiting(self) -> Waiting:
        to_act = self.state.to_act
        if not to_act:
            return Waiting("next-game" if self.series and not self.series.finished else "over")
        if to_act == (JUDGE,):
            return Waiting("ruling" if self.opinion else "judge", (self.turns[-1].seat,))
        people = tuple(seat for seat in self.plan.people if seat in to_act)
        if not people:
            return Waiting("computer", tuple(seat for seat in to_act if isinstance(seat, int)))
        if self.state.phase == "race":
            return Waiting("race", people)
        return Waiting("listen" if self._to_retell and not self.covered else "move", people)

    @property
    def _to_retell(self) -> bool:
        return self.plan.setup.game == "remember" and self.state.phase == "retell"

    @property
    def series(self) -> Series | None:
        """The score table, with this game once it is over."""
        outcome, series = self.state.outcome(), self.plan.series
        return series.after(outcome) if series and outcome else series

    @property
    def pieces(self) -> tuple[str, ...]:
        """What has been told of the current story."""
        number = self._story_number
        return tuple(turn.piece for turn in self.turns if turn.in_story and turn.story == number)

    @property
    def _story_number(self) -> int | None:
        return len(self.state.stories) if isinstance(self.state, ContinueState) else None

    def task(self, move: Action) -> Task | None:
        state = self.state
        if move.kind == "retell":
            return Task("retelling")
        if move.kind == "end":
            return Task("ending", shape="close", mood=state.deck[move.cards[0]].mood)
        if move.kind not in ("lead", "lay", "tell"):
            return None
        shape: Shape = "sentence"
        if isinstance(state, ContinueState) and state.closes_story(move):
            shape = "close"
        elif isinstance(state, NeverEndingState) and not (self.plan.people and len(state.hands) == 1):  # GS-5
            shape = "open"
        return Task("piece", state.pictures(move), shape)

    def needs_picture(self, move: Action) -> bool:
        """Whether the move plays the jolly, whose picture its player invents."""
        return any(self.state.deck[card].kind == "jolly" for card in move.cards)

    def spoken(self, move: Action) -> Played:
        """A move whose words, if it has any, are given by the rules."""
        if move.kind == "open":
            return Played(action=move, text="Once upon a time")
        if move.kind == "call" or move.named:
            word = self.state.deck.picture(move.cards[0], move.picture).name
            return Played(action=move, text=f"{word[:1].upper()}{word[1:]}!")
        return Played(action=move)

    def heard(self) -> tuple[Turn, ...]:
        """The turns that the players may look at now."""
        if self.plan.setup.game != "remember" or not self.state.to_act:
            return self.turns
        if self.covered:
            return ()
        # The last good retelling is still in everybody's ears, but its cards are under the top one (RTS-4).
        since = max((n for n, turn in enumerate(self.turns) if turn.verdict == "match"), default=0)
        if "side-by-side" in self.plan.setup.options:
            return self.turns[since:]
        hidden = {"cards": (), "laid": (), "pictures": (), "picture": None}
        return tuple(turn.model_copy(update=hidden) for turn in self.turns[since:])

    def after(self, entry: Played | Opinion | Covered | Titled) -> Self:
        """Raises IllegalMove for an entry that cannot come next."""
        if isinstance(entry, Titled):
            return replace(self, title=entry.title)
        if isinstance(entry, Played):
            state = self.state.play(entry.action)
            new_model = (entry.model,) if entry.model and entry.model not in self.models else ()
            turns = self._turns_after(entry, state)
            return type(self)(self.plan, state, turns, self.actions + 1, models=self.models + new_model)
        if isinstance(entry, Opinion) and self.waiting.kind == "judge":
            return replace(self, opinion=entry)
        if isinstance(entry, Covered) and self.waiting.kind == "listen":
            return replace(self, covered=True)
        raise IllegalMove("that cannot happen at this point of the game")

    def _turns_after(self, entry: Played, after: State) -> tuple[Turn, ...]:
        action = entry.action
        if action.seat == JUDGE:
            ruled = {
                "verdict": action.verdict,
                "judged": self.opinion and self.opinion.judged,
                "reason": self.opinion and self.opinion.reason,
                "overruled": entry.overruled or None,
            }
            return (*self.turns[:-1], self.turns[-1].model_copy(update=ruled))
        if action.seat == CHANCE or action.kind == "trade":
            return self.turns
        told = () if action.kind == "hold" else (self._turn(entry),)
        return (*self.turns, *told, *self._consequences(after))

    def _turn(self, entry: Played) -> Turn:
        action, state = entry.action, self.state
        if action.kind in ("swap", "discard"):
            return Turn(seat=int(action.seat), kind="swap")
        return Turn(
            seat=int(action.seat),
            kind=cast(TurnKind, action.kind),
            cards=action.cards,
            spaces=action.spaces,
            text=entry.text,
            source=entry.source,
            link=state.linked_card(action) if isinstance(state, NeverEndingState) else None,
            link_space=action.link,
            story=self._story_number,
            picture=one_line(action.picture) or None,
            colour=action.colour,
            named=action.named,
            laid=tuple(state.deck[card] for card in action.cards),
            pictures=state.pictures(action),
        )

    def _consequences(self, after: State) -> list[Turn]:
        """What the rules did by themselves, which the table would remark on."""
        number = self._story_number
        if isinstance(after, ContinueState):
            if len(after.stories) == number:
                return [Turn(seat=seat, kind="skip", story=number) for seat in after.skipped]
            pile = after.stories[-1]
            return [Turn(seat=pile.seat, kind="collect", story=number, collected=len(pile.cards))]
        won = after.last_round if isinstance(after, PizzaState) and after.phase != "race" else None
        if won and won.winner is not None:
            return [Turn(seat=won.winner, kind="collect", collected=won.cards)]
        return []

    def transcript(self) -> Transcript:
        plan, outcome = self.plan, self.state.outcome()
        endings = (
            Ending(card=turn.laid[0].mood, verdict=turn.verdict)
            for turn in reversed(self.turns)
            if turn.verdict and turn.laid and turn.laid[0].mood
        )
        return Transcript(
            game=plan.setup.game,
            seed=plan.seed,
            players=plan.setup.players,
            model=" + ".join(self.models) or None,
            level=plan.level,
            options=plan.setup.options,
            tellers=plan.players,
            finished=outcome is not None,
            winners=outcome.winners if outcome else (),
            scores=self.state.scores,
            title=self.title,
            text=story_text(self.turns) or " ".join(turn.text for turn in self.turns if turn.text),
            turns=self.turns,
            ending=next(endings, None),
        )
