"""One moment of the table, built up from what a seat may see."""

from dataclasses import dataclass
from typing import Self

from narrator.table.entries import Opinion
from narrator.table.history import History
from narrator.table.plan import Plan
from narrator.table.position import Waiting
from narrator.table.transcript import Turn
from narrator.telling import open_sentence
from rules import Action, NeverEndingState, Series, View


@dataclass(frozen=True)
class TableView:
    version: int
    plan: Plan
    """Holds the seed and the stack, so it is for front ends and is not to be sent on whole."""
    waiting: Waiting
    game: View
    turns: tuple[Turn, ...]
    """In Remember, only what was last said aloud, and nothing while a person retells."""
    turns_taken: int
    """How many there have been. `turns` are the latest of them."""
    open_sentence: str
    opinion: Opinion | None
    risky: tuple[Action, ...]
    """The seat's moves that give up its only End card (GN-10)."""
    can_undo: bool
    series: Series | None
    game_number: int
    title: str | None

    @classmethod
    def of(cls, history: History, seat: int | None) -> Self:
        now, game = history.now, history.now.state.view(seat)
        board = now.state if isinstance(now.state, NeverEndingState) else None
        return cls(
            version=history.version,
            plan=now.plan,
            waiting=now.waiting,
            game=game,
            turns=now.heard(),
            turns_taken=len(now.turns),
            open_sentence=open_sentence(now.pieces) if board else "",
            opinion=now.opinion,
            risky=tuple(move for move in game.moves if board and board.gives_up_only_end(move)),
            can_undo=bool(history.undoable),
            series=now.series,
            game_number=history.game_number,
            title=now.title,
        )
