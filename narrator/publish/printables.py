"""Cards, board, rules and worksheet, laid out in millimetres to fit both A4 and Letter."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from narrator.errors import UserError
from narrator.publish.pages import render
from narrator.publish.worksheet import deal_worksheet
from narrator.text import one_line
from rules import GAMES, Board, Deck, Family, Mood, standard_board

Part = Literal["cards", "board", "rules", "worksheet", "answer"]
Size = Literal["large", "small"]
T = TypeVar("T")

# What both papers leave inside a 10 mm margin and under a sheet's heading.
_WIDTH, _HEIGHT = 188, 244
# Room round a card, so that one cut by a child still sits inside its space.
_SLACK = 2
_MAX_OPENING = 500
_CARD_SIZES: dict[tuple[Family, Size], tuple[float, float]] = {
    ("board", "large"): (44, 44),
    ("board", "small"): (24.5, 24.5),
    ("cards", "large"): (62, 81),
    ("cards", "small"): (37, 48),
}


@dataclass(frozen=True)
class BoardPiece:
    place: str
    """Where it goes: "top left", or "" for a whole board."""
    rows: tuple[Sequence[str], ...]


def printable(
    deck: Deck,
    parts: Collection[Part] = (),
    *,
    size: Size = "large",
    backs: bool = False,
    seed: int = 0,
    ending: Mood | None = None,
    opening: str = "",
) -> str:
    """One HTML page of sheets to print. With no `parts`, all that it takes to play with the deck."""
    has_board = deck.family == "board"
    if not has_board and {"board", "answer"} & set(parts):
        raise UserError(
            "Only Never Ending Stories and Solo Stories have a board, and an answer to show on it."
        )
    opening = one_line(opening)
    if len(opening) > _MAX_OPENING:
        raise UserError(
            f"The opening has {len(opening)} characters, and a worksheet has room for {_MAX_OPENING}."
        )
    parts = parts or (("cards", "board", "rules") if has_board else ("cards", "rules"))
    width, height = _CARD_SIZES[deck.family, size]
    across, down = int(_WIDTH // width), int(_HEIGHT // height)
    space = width + _SLACK
    board = standard_board()
    return render(
        "printables.html",
        deck=deck,
        parts=parts,
        size=size,
        backs=backs,
        width=width,
        height=height,
        across=across,
        space=space,
        card_sheets=_in_groups([deck[card] for card in deck.ids], across * down),
        board=board,
        opening=opening,
        pieces=_cut_up(board, int(_WIDTH // space)),
        games=[game for game in GAMES.values() if game.family == deck.family],
        worksheet=deal_worksheet(deck, seed, ending) if {"worksheet", "answer"} & set(parts) else None,
    )


def _in_groups(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def _cut_up(board: Board, side: int) -> list[BoardPiece]:
    """The whole board if `side` spaces span it, or else its quarters. No cut runs through a space."""
    if side >= len(board.grid):
        return [BoardPiece("", board.grid)]
    return [
        BoardPiece(f"{level} {hand}", tuple(row[columns] for row in rows))
        for level, rows in (("top", board.grid[:side]), ("bottom", board.grid[side:]))
        for hand, columns in (("left", slice(side)), ("right", slice(side, None)))
    ]
