"""The entries of a record, added up: games played, moves taken back, and the position now."""

from dataclasses import dataclass, replace
from random import Random
from typing import Self

from narrator.table.entries import NextGame, Played, SaveEntry, SaveHeader, Undo
from narrator.table.position import Position
from narrator.table.transcript import Transcript
from rules import IllegalMove, next_setup


@dataclass(frozen=True)
class History:
    header: SaveHeader
    now: Position
    trail: tuple[tuple[Position, SaveEntry], ...] = ()
    """The entries of this game that still stand, each with the position before it."""
    earlier: tuple[Position, ...] = ()
    """How the earlier games of a series ended."""
    version: int = 0
    """Counts every entry, so it only grows."""
    undos: int = 0
    told_again: bool = False
    """The same deal has been played before, and is to get other words."""
    taken_back: tuple[tuple[int, Played], ...] = ()
    """People's words that were undone in this game, each with the number of actions before it."""

    @classmethod
    def begin(cls, header: SaveHeader) -> Self:
        return cls(header, Position.begin(header.plan, header.model))

    def after(self, entry: SaveEntry) -> Self:
        """Raises IllegalMove for an entry that cannot come next."""
        now, version = self.now, self.version + 1
        if isinstance(entry, Undo):
            if entry.undo > len(self.trail):
                raise IllegalMove("there is not that much to take back")
            now, trail = self.trail[-entry.undo][0], self.trail[: -entry.undo]
            words = tuple(
                (before.actions, undone)
                for before, undone in self.trail[-entry.undo :]
                if isinstance(undone, Played) and undone.source == "human" and undone.text
            )
            undone_so_far = replace(self, undos=self.undos + 1, taken_back=self.taken_back + words)
            return replace(undone_so_far, now=now, trail=trail, version=version)
        if isinstance(entry, NextGame):
            if now.waiting.kind != "next-game" or entry.next_game != self.game_number + 1:
                raise IllegalMove("the next game cannot begin yet")
            plan = now.plan.model_copy(
                update={"setup": next_setup(now.state), "series": now.series, "opening": ""}
            )
            begun = Position.begin(plan, self.header.model)
            earlier = (*self.earlier, now)
            return replace(self, now=begun, trail=(), taken_back=(), earlier=earlier, version=version)
        return replace(self, now=now.after(entry), trail=(*self.trail, (now, entry)), version=version)

    @property
    def game_number(self) -> int:
        return len(self.earlier) + 1

    def rng(self, purpose: str) -> Random:
        """Depends only on the seed and the point reached, so neither undo nor resume changes a draw."""
        return Random(f"{self.now.plan.seed}/{self.game_number}/{self.now.actions}/{purpose}")

    @property
    def words_seed(self) -> int:
        """For a computer's turn. Unlike the cards, its words change after an undo."""
        return self.rng(f"words {self.undos}{' again' * self.told_again}").getrandbits(31)

    @property
    def undoable(self) -> int:
        """How many entries an undo takes back: those since a person last moved."""
        seats = self.now.plan.people if self.now.plan.game.allows_undo else ()
        for back, (_, entry) in enumerate(reversed(self.trail), 1):
            if isinstance(entry, Played) and entry.action.seat in seats:
                return back
        return 0

    def games(self) -> list[Self]:
        """Each game of the series as it ended, and the one being played."""
        games = (*self.earlier, self.now)
        return [type(self)(self.header, now, earlier=games[:number]) for number, now in enumerate(games)]

    def transcripts(self) -> list[Transcript]:
        return [position.transcript() for position in (*self.earlier, self.now)]
