"""Where a game stands after some entries of its record. Pure, so a replay needs no model and no seed."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

from narrator.games import Turn, story_text
from narrator.table.entries import Covered, Opinion, Played, Titled
from narrator.table.plan import Plan
from narrator.table.transcript import Ending, Transcript
from narrator.telling import join_story
from narrator.text import one_line
from rules import CHANCE, JUDGE, Action, IllegalMove, Series, State, Task, standard_deck, start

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
class Position:
    plan: Plan
    state: State
    turns: tuple[Turn, ...] = ()
    actions: int = 0
    opinion: Opinion | None = None
    told: str | None = None
    """The kind of task that the latest move had."""
    covered: bool = False
    titled: Titled | None = None
    models: tuple[str, ...] = ()

    @classmethod
    def begin(cls, plan: Plan, model: str | None) -> Self:
        state, models = start(plan.setup), (model,) if model else ()
        if not plan.opening or plan.game.opens_with_card:
            return cls(plan, state, models=models)
        opening = Turn(
            seat=plan.setup.first, kind="open", text=plan.opening, source="human", story=state.story_number
        )
        return cls(plan, state, (opening,), models=models)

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
        if self.state.racing:
            return Waiting("race", people)
        return Waiting("listen" if self._to_retell(people[0]) and not self.covered else "move", people)

    def _to_retell(self, seat: int) -> bool:
        task = self.plan.game.hides_story and self.task(self.state.legal_moves(seat)[0])
        return bool(task and task.kind == "retelling")

    @property
    def series(self) -> Series | None:
        """The score table, with this game once it is over."""
        outcome, series = self.state.outcome(), self.plan.series
        return series.after(outcome) if series and outcome else series

    @property
    def title(self) -> str | None:
        return self.titled.title if self.titled else None

    @property
    def story(self) -> tuple[Turn, ...]:
        """What has been told of the current story."""
        return tuple(turn for turn in self.turns if turn.in_story and turn.story == self.state.story_number)

    @property
    def pieces(self) -> tuple[str, ...]:
        return tuple(turn.piece for turn in self.story)

    @property
    def card_pieces(self) -> tuple[Turn, ...]:
        """The story with a piece for each turn that laid a card. An opening joins the first of them."""
        story = self.story
        if not story or story[0].cards:
            return story
        first = [
            turn.model_copy(update={"text": join_story([story[0].text, turn.text])}) for turn in story[1:2]
        ]
        return (*first, *story[2:])

    def task(self, move: Action) -> Task | None:
        return self.state.task(move, by_person=move.seat in self.plan.people)

    def spoken(self, move: Action) -> Played:
        """A move whose words, if it has any, are given by the rules or were chosen before the game."""
        if move.kind == "open" and self.plan.opening:
            return Played(action=move, text=self.plan.opening, source="human")
        return Played(action=move, text=self.state.set_words(move))

    @cached_property
    def announced(self) -> tuple[Turn, ...]:
        """The turns as the table was told of them, which gives no hidden card away."""
        return tuple(
            turn.model_copy(update={"kind": turn.disguise, "disguise": None}) if turn.disguise else turn
            for turn in self.turns
            if turn.disguise != ""
        )

    def heard(self) -> tuple[Turn, ...]:
        """The turns that the players may look at now."""
        if not self.plan.game.hides_story or not self.state.to_act:
            return self.announced
        if self.covered:
            return ()
        # The last good retelling is still in everybody's ears, but its cards are under the top one.
        since = max((n for n, turn in enumerate(self.announced) if turn.verdict == "match"), default=0)
        hidden = {} if self.state.face_up else {"cards": (), "laid": (), "pictures": (), "picture": None}
        return tuple(turn.model_copy(update=hidden) for turn in self.announced[since:])

    def after(self, entry: Played | Opinion | Covered | Titled) -> Self:
        """Raises IllegalMove for an entry that cannot come next."""
        if isinstance(entry, Titled):
            return replace(self, titled=entry)
        if isinstance(entry, Played):
            state = self.state.play(entry.action)
            new_model = (entry.model,) if entry.model and entry.model not in self.models else ()
            task = self.task(entry.action)
            turns, told = self._turns_after(entry, task, state), task.kind if task else None
            return type(self)(
                self.plan, state, turns, self.actions + 1, told=told, models=self.models + new_model
            )
        if isinstance(entry, Opinion) and self.waiting.kind == "judge":
            return replace(self, opinion=entry)
        if isinstance(entry, Covered) and self.waiting.kind == "listen":
            return replace(self, covered=True)
        raise IllegalMove("that cannot happen at this point of the game")

    def _turns_after(self, entry: Played, task: Task | None, after: State) -> tuple[Turn, ...]:
        action = entry.action
        if action.seat == JUDGE:
            ruled = {
                "verdict": action.verdict,
                "judged": self.opinion and self.opinion.judged,
                "reason": self.opinion and self.opinion.reason,
                "overruled": entry.overruled or None,
            }
            return (*self.turns[:-1], self.turns[-1].model_copy(update=ruled))
        if action.seat == CHANCE:
            return self.turns
        seen, story = self.state.as_seen(action), self.state.story_number
        events = (Turn(**vars(event), story=story) for event in self.state.events(after))
        return (*self.turns, *([self._turn(seen, entry, task)] if seen else []), *events)

    def _turn(self, action: Action, entry: Played, task: Task | None) -> Turn:
        return Turn(
            seat=int(action.seat),
            kind=action.kind,
            cards=action.cards,
            spaces=action.spaces,
            text=entry.text,
            source=entry.source,
            link=self.state.linked_card(action),
            link_space=action.link,
            story=self.state.story_number,
            picture=one_line(action.picture) or None,
            colour=action.colour,
            named=action.named,
            disguise=self.state.disguise(action),
            laid=tuple(self.state.deck[card] for card in action.cards),
            pictures=task.pictures if task else (),
        )

    def transcript(self) -> Transcript:
        plan, outcome = self.plan, self.state.outcome()
        endings = (
            Ending(card=turn.laid[0].mood, verdict=turn.verdict)
            for turn in reversed(self.turns)
            if turn.verdict and turn.laid and turn.laid[0].mood
        )
        told = dict.fromkeys(self.state.deck[card] for turn in self.turns for card in turn.cards)
        standard = standard_deck(plan.game.family).by_id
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
            title_source=self.titled.source if self.titled else None,
            text=story_text(self.turns) or " ".join(turn.text for turn in self.turns if turn.text),
            turns=self.turns if outcome else self.announced,
            ending=next(endings, None),
            own_cards=tuple(card for card in told if card != standard.get(card.id)),
        )
