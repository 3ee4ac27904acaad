"""Never Ending Stories in the terminal: the board, and a move on it, a small question at a time."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from rich.cells import cell_len, set_cell_size
from rich.console import Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from narrator.cli.common import out
from narrator.cli.terminal import GameDrawing, PersonsTurn, Questions, drawing, say
from narrator.games import the
from narrator.table import TableView
from narrator.text import count, one_line
from rules import Action, Card, Setup
from rules.games.never_ending import GIVING_UP, NeverEndingView

_PALE = {"blue": "color(153)", "yellow": "color(229)", "green": "color(194)", "pink": "color(225)"}
_CELL = 5


class BoardDrawing(GameDrawing[NeverEndingView]):
    key = "Letters are colours. Lay on a space in [ ]. The last card laid is in > <."

    def show_table(self, view: TableView, game: NeverEndingView) -> None:
        if not game.board:
            out.print(drawing.hand(self.deck, game))
            return
        if view.turns:
            out.print(drawing.story(view.turns, "The story so far", recent=True))
        lays = [move.spaces[0] for move in game.moves if move.kind == "lay"]
        marks = dict.fromkeys(lays or game.open_spaces, "")
        out.print(_beside(_board(self.plan.setup, game, marks), drawing.hand(self.deck, game), out.width))
        others = (
            f"{drawing.face(player)} {player.name}: {count(game.hand_sizes[seat], 'card')}"
            for seat, player in enumerate(view.plan.players)
            if seat != game.seat
        )
        say(Text("   ".join([*others, f"Bag: {game.bag}"]), "dim"))
        if lays and not any(turn.seat == game.seat and turn.kind == "lay" for turn in view.turns):
            say(self.key, "dim")

    def show_last(self, game: NeverEndingView) -> None:
        say()
        out.print(_board(self.plan.setup, game, {}))

    def show_hinted(self, game: NeverEndingView, move: Action) -> None:
        if len({other.spaces for other in game.moves if other.cards == move.cards}) > 1:
            after = (*game.board, *zip(move.spaces, move.cards, strict=True))
            say("The board would look like this:")
            out.print(_board(self.plan.setup, replace(game, board=after, latest=move.spaces[-1]), {}))

    def choose(self, turn: PersonsTurn, game: NeverEndingView) -> Action:
        first = turn.moves[0]
        if first.kind in ("open", "pass"):
            turn.ask.wait(f"{turn.prompt.question} Press Enter.")
            return first
        if first.kind == "end":
            again = len(turn.moves) == 1 or turn.ask.yes("Do you want to try the ending again?", default=True)
            return first if again else turn.moves[1]
        while True:
            moves = turn.pick_card()
            kinds = {"wild": "play it", "swap": "swap it", "discard": "drop it without drawing"}
            kind = turn.pick_one("What will you do?", {kinds.get(m.kind, m.kind): m for m in moves}).kind
            moves = [move for move in moves if move.kind == kind]
            if kind not in GIVING_UP:
                return self._placed(turn, game, moves)
            warning = "That is your only End card, and you need one to win. Give it up?"
            if not turn.offers[moves[0]].risky or turn.ask.yes(warning, default=False):
                return moves[0]

    def after_move(self, turn: PersonsTurn, move: Action) -> None:
        if move.kind in ("swap", "trade"):
            drawn = turn.table.view(int(move.seat)).game.hand[-1]
            say(Text("Out of the bag comes ") + drawing.label(self.deck[drawn]))
            if len(self.plan.people) > 1 and turn.table.waiting.seats != (move.seat,):
                turn.table.think_ahead()
                Questions({}).wait("Press Enter to hide your cards.")

    def _placed(self, turn: PersonsTurn, game: NeverEndingView, moves: list[Action]) -> Action:
        moves = self._space(turn, game, moves, 0)
        laid = dict(game.board)
        links = {self.deck[laid[move.link]].name: move for move in moves if move.link}
        if links:
            link = turn.pick_one("Which card beside it joins in?", links).link
            moves = [move for move in moves if move.link == link]
        extras = {self.deck[move.cards[1]].name: move for move in moves if move.cards[1:]}
        cards = turn.pick_one("Add an action?", extras | {"no": moves[0]}).cards
        moves = [move for move in moves if move.cards == cards]
        if len(cards) > 1:
            placed = (moves[0].spaces[0], cards[0])
            moves = self._space(turn, replace(game, board=(*game.board, placed), latest=placed[0]), moves, 1)
        return moves[0]

    def _space(
        self, turn: PersonsTurn, game: NeverEndingView, moves: list[Action], which: int
    ) -> list[Action]:
        board = self.plan.setup.board
        assert board is not None
        spaces = sorted({move.spaces[which] for move in moves}, key=board.spaces.index)
        chosen = spaces[0]
        if len(spaces) > 1:
            numbers = {space: str(number) for number, space in enumerate(spaces, 1)}
            out.print(_board(self.plan.setup, game, numbers))
            answers = {space: space for space in spaces}
            for space, number in numbers.items():
                answers |= {number: space, f"{number}{str(board.colours[space])[0]}": space}
            card = the(self.deck[moves[0].cards[which]])
            chosen = turn.ask.choose(
                f"Where does {card} go? Type a number from the board, or press Enter for 1.",
                answers,
                help=f"Type a number from 1 to {len(spaces)}.",
                default="1",
            )
        return [move for move in moves if move.spaces[which] == chosen]


def _board(setup: Setup, view: NeverEndingView, marks: Mapping[str, str]) -> Text:
    """An empty space shows its colour's letter, and a marked one stands in brackets."""
    assert setup.board is not None
    laid, lines = dict(view.board), []
    for spaces in setup.board.grid:
        cells = []
        for space in spaces:
            colour = setup.board.colours[space]
            letter = (colour or "*")[0].upper()
            if space in laid:
                cells.append(_laid(setup.deck[laid[space]], latest=space == view.latest))
            elif space in marks:
                mark = marks[space] + letter
                cells.append(Text(f"[{mark}]".center(_CELL), f"bold {drawing.colour_style(colour)}"))
            else:
                cells.append(
                    Text(
                        letter.lower().center(_CELL), f"color(244) on {_PALE.get(colour or '', 'color(255)')}"
                    )
                )
        lines.append(Text(" ").join(cells))
    return Text("\n", no_wrap=True).join(lines)


def _laid(card: Card, *, latest: bool) -> Text:
    if _is_two_cells(card.emoji):
        shown = f">{card.emoji}< " if latest else f" {card.emoji}  "
    else:
        shown = (">" if latest else "") + one_line(card.noun or card.name)
        if cell_len(shown) > _CELL:
            shown = set_cell_size(shown, _CELL - 1) + "…"
    return Text(set_cell_size(shown, _CELL), f"bold {drawing.colour_style(card.colour, card.kind)}")


def _beside(left: Text, right: Text, width: int) -> RenderableType:
    """Side by side if the screen is wide enough, and otherwise one above the other."""
    if sum(max(line.cell_len for line in text.split()) for text in (left, right)) + 2 > width:
        return Group(left, Text(), right)
    grid = Grid.grid(padding=(0, 2))
    grid.add_row(left, right)
    return grid


def _is_two_cells(emoji: str) -> bool:
    """Terminals disagree about the width of the other emoji, which would bend the board."""
    return len(emoji) == 1 and unicodedata.east_asian_width(emoji) == "W"


DRAWING = BoardDrawing
