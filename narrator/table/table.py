"""The one game loop, a step at a time, for the terminal, the browser and batches."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from narrator.errors import NarratorError, UserError
from narrator.games import Hint, Reaction, stories_in
from narrator.models import Download, Model
from narrator.table import racing
from narrator.table.computers import Computers, ruling
from narrator.table.entries import (
    FORMAT,
    MAX_PICTURE,
    Covered,
    NextGame,
    Played,
    SaveEntry,
    SaveHeader,
    Titled,
    Undo,
)
from narrator.table.history import History
from narrator.table.plan import MAX_TEXT, Plan
from narrator.table.position import Position, Waiting, WaitingKind
from narrator.table.racing import Slap
from narrator.table.said_aloud import said_aloud
from narrator.table.saves import Record
from narrator.table.transcript import Transcript
from narrator.table.view import TableView, hides_hand, seat_shown
from narrator.telling import Telling, reminder
from narrator.text import one_line
from rules import Action, IllegalMove, Task

THREADS = "narrator-table"
"""Begins the name of every thread that tells stories in the background."""


class StaleError(UserError):
    """The request was made for an earlier moment of the game, so nothing was done."""

    def __init__(self) -> None:
        super().__init__("The game has moved on since then.")


class Table:
    """Ask what it is `waiting` for, and give it that. Safe across threads; reading never waits.

    A request that raises has changed nothing. One that gives the `version` it saw is refused when stale.
    """

    def __init__(self, history: History, computers: Computers, record: Record | None) -> None:
        self._history = history
        self._record = record
        self._computers = computers
        self._writing = threading.Lock()
        self._commit(history, [])

    @classmethod
    def begin(
        cls,
        plan: Plan,
        model: Model | None,
        save: Path | None = None,
        *,
        script: Sequence[Action] = (),
        told_again: bool = False,
    ) -> Self:
        """Deal a new game, kept in `save` if that is given. Chance and the computers follow any `script`."""
        name = model.name if model and plan.needs_model else None
        header = SaveHeader(format=FORMAT, version=2 if plan.opening else 1, model=name, plan=plan)
        history = replace(History.begin(header), told_again=told_again)
        return cls(history, Computers(model, script), Record.create(save, header) if save else None)

    @classmethod
    def resume(cls, save: Path, model: Model | None) -> Self:
        record, history = Record.reopen(save)
        return cls(history, Computers(model), record)

    def close(self) -> None:
        """Let another window open the save."""
        with self._writing:
            if self._record:
                self._record.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def path(self) -> Path | None:
        return self._record.path if self._record else None

    @property
    def plan(self) -> Plan:
        return self._history.now.plan

    @property
    def version(self) -> int:
        return self._history.version

    @property
    def waiting(self) -> Waiting:
        return self._history.now.waiting

    def view(self, seat: int | None = None) -> TableView:
        """What a seat may see, or without one, what everybody may."""
        return TableView.of(self._history, seat)

    def view_for(
        self, screen: Sequence[int], asking: int | None = None, *, overlooked: bool = False
    ) -> TableView:
        """For a screen that these people share, when `asking` wants to see their own hand.

        It is `overlooked` if people who play elsewhere can see it too.
        """
        history = self._history
        return TableView.of(history, seat_shown(history.now, screen, asking, overlooked))

    def hides_hand(self, seat: int, screen: Sequence[int]) -> bool:
        """Whether the others at this screen must look away from the seat's hand."""
        return hides_hand(self._history.now, seat, screen)

    def transcript(self) -> Transcript:
        """This game so far. It gives away a hidden story, so players get `view` until it is over."""
        return self._history.now.transcript()

    def transcripts(self) -> list[Transcript]:
        """Every game of the series so far."""
        return self._history.transcripts()

    def downloads(self) -> list[Download]:
        """What `prepare` would have to fetch."""
        return self._computers.downloads(self.plan)

    def prepare(self) -> None:
        """Fetch and load what this game needs now, not in the middle of a turn."""
        self._computers.prepare(self.plan)

    def step(self, *, stand_in: bool = False) -> None:
        """Play one computer move, or ask the judge. Slow; dropped if the game changes meanwhile.

        With `stand_in`, the computer also acts for people.
        """
        history = self._history
        if history.now.waiting.automatic or (stand_in and history.now.state.to_act):
            entries = self._computers.next_entries(history)
            with suppress(StaleError):
                self._commit(history, entries)

    def run(self) -> Waiting:
        """Step until a person is needed or the game is over."""
        while self.waiting.automatic:
            self.step()
        return self.waiting

    def think_ahead(self) -> None:
        """Begin telling the next computer turn in the background, for `step` to find ready."""
        if self._computers.model and self.waiting.kind in ("computer", "ruling"):
            threading.Thread(target=self._rehearse, args=(self._history,), name=THREADS, daemon=True).start()

    def _rehearse(self, history: History) -> None:
        told = history.now.pieces
        with suppress(NarratorError):  # `step` will meet the same failure, and report it
            while history.now.waiting.kind in ("computer", "ruling") and history.now.pieces == told:
                for entry in self._computers.next_entries(history):
                    history = history.after(entry)

    def task(self, move: Action) -> Task | None:
        """What the words for a legal move must do, or None if it has no words."""
        return self._allowing(move).task(move)

    def reminder(self, move: Action, text: str) -> str | None:
        """The one friendly reminder about a person's words. They may keep them all the same."""
        task = self.task(move)
        return reminder(text, task.pictures, task.shape) if task and task.kind == "piece" else None

    def hint(self) -> Hint:
        """A good move for the person whose turn it is."""
        now = self._expecting("move", None).now
        return now.plan.gameplay.hint(now.state.view(now.waiting.seats[0]))

    def ideas(self, move: Action) -> list[Telling]:
        """Things that a person could say for this move. Slow."""
        task = self.task(move)
        if task is None or task.kind == "retelling":
            return []
        return self._computers.storytelling.ideas(self._history, move, task)

    def question(self) -> Telling:
        """One that makes a stuck person invent something. Slow."""
        return self._computers.storytelling.question(self._history)

    def play(self, move: Action, text: str = "", *, version: int | None = None, aloud: bool = False) -> None:
        """A person's move, with their words if it has a `task`, unless those were told `aloud`."""
        history = self._expecting("move", version)
        now = self._allowing(move)
        text, picture = one_line(text), one_line(move.picture) if now.state.invents_picture(move) else ""
        if now.state.invents_picture(move) and not 0 < len(picture) <= MAX_PICTURE:
            raise UserError(f"Say what the jolly shows, in {MAX_PICTURE} letters or fewer.")
        move = replace(move, picture=picture)
        if (task := now.task(move)) is None:
            return self._commit(history, [now.spoken(move)])
        if aloud:
            return self._commit(history, said_aloud(now, move, task))
        if not text:
            raise UserError("This move needs some words for the story.")
        if len(text) > MAX_TEXT:
            raise UserError(f"That is too long for one turn: keep it under {MAX_TEXT:,} letters.")
        return self._commit(history, [Played(action=move, text=text, source="human")])

    def ready(self, *, version: int | None = None) -> None:
        """The person has heard the story: put it out of sight for their retelling."""
        self._commit(self._expecting("listen", version), [Covered(covered=True)])

    def rule(self, fits: bool | None = None, *, version: int | None = None) -> None:
        """The people's word on an ending or a retelling. None lets the judge's opinion stand."""
        history = self._expecting("ruling", version)
        assert history.now.opinion is not None
        self._commit(history, [ruling(history.now.opinion, fits)])

    def reactions(self) -> list[Reaction]:
        """When each computer will answer the current call. Secret until that moment comes."""
        return racing.reactions(self._expecting("race", None), leaving_out=self.plan.people)

    def names(self, seat: int, word: str) -> bool:
        """Whether a word names the card that this seat holds in a race."""
        return racing.names(self._history.now, seat, word)

    def race(self, slaps: Mapping[int, Slap], *, version: int | None = None) -> None:
        """Settle a call. A person who is left out, or has the wrong colour, keeps their card."""
        history = self._expecting("race", version)
        if not set(slaps) <= set(history.now.waiting.seats):
            raise UserError("That player is not in this race.")
        claims = racing.claims(history.now, slaps)
        rivals = racing.reactions(history, leaving_out=self.plan.people)
        self._commit(history, racing.race(history, claims + rivals))

    def undo(self, *, version: int | None = None) -> None:
        """Take back the latest move by a person, and everything since."""
        history = self._expecting(None, version)
        if not history.undoable:
            raise UserError("There is no move to take back.")
        self._commit(history, [Undo(undo=history.undoable)])

    def next_game(self, *, version: int | None = None) -> None:
        history = self._expecting("next-game", version)
        self._commit(history, [NextGame(next_game=history.game_number + 1)])

    def give_title(self) -> None:
        """Have the model name a finished story, for its storybook. Slow, and never required."""
        history = self._history
        now, stories = history.now, stories_in(history.now.turns)
        if stories and history.header.model and not now.state.to_act and not now.title:
            told = self._computers.storytelling.title(history)
            title = told.text + ", and Other Stories" * (len(stories) > 1)
            with suppress(StaleError):
                self._commit(history, [Titled(title=title, source=told.source)])

    def _expecting(self, kind: WaitingKind | None, version: int | None) -> History:
        history = self._history
        if version not in (None, history.version) or kind not in (None, history.now.waiting.kind):
            raise StaleError
        return history

    def _allowing(self, move: Action) -> Position:
        now = self._history.now
        try:
            now.state.check(move)
        except IllegalMove as error:
            raise UserError(f"{str(error)[:1].upper()}{str(error)[1:]}.") from error
        return now

    def _commit(self, seen: History, entries: Sequence[SaveEntry]) -> None:
        """Save the entries and whatever follows by itself, and only then let them be seen."""
        history, lines = seen, list(entries)
        for entry in entries:
            history = history.after(entry)
        while following := self._computers.at_once(history):
            history = history.after(following)
            lines.append(following)
        with self._writing:
            if self._history is not seen:
                raise StaleError
            if self._record and lines:
                self._record.append(lines)
            self._history = history
