"""What every game's terminal module provides. The defaults show a hand and ask for one card."""

from importlib import import_module
from typing import TYPE_CHECKING, Generic, TypeVar

from rich.text import Text

from narrator.cli.common import out
from narrator.cli.terminal import drawing
from narrator.cli.terminal.screen import Questions, say
from narrator.games import Turn
from narrator.table import Plan, Table, TableView
from narrator.text import one_line
from rules import Action, View

if TYPE_CHECKING:
    from narrator.cli.terminal.person import PersonsTurn

GameView = TypeVar("GameView", bound=View)


class GameDrawing(Generic[GameView]):
    key = ""
    """How to read the drawing, added to the rules."""
    advice = "Hints come when it is your turn to play a card."

    def __init__(self, plan: Plan) -> None:
        self.plan, self.deck = plan, plan.setup.deck

    def welcome(self, ask: Questions) -> None:
        """Before the first turn, when people are playing."""

    def takes_over(self, table: Table, ask: Questions) -> bool:
        """Give the table what it waits for, where that is no ordinary turn."""
        return False

    def remark(self, turn: Turn) -> Text:
        """What follows the commentary on a turn."""
        return Text("".join(f" {one_line(card.emoji)}" for card in turn.laid).rstrip())

    def show_onlookers(self, game: GameView) -> None:
        """Before a turn that no person takes."""

    def show_turn(self, view: TableView, game: GameView) -> None:
        """The table, as a person sees it when their turn comes."""
        assert view.prompt is not None
        say()
        out.rule(Text(view.prompt.greeting.rstrip("!"), "bold"), style="color(141)")
        self.show_table(view, game)

    def show_table(self, view: TableView, game: GameView) -> None:
        if view.turns:
            out.print(drawing.story(view.turns, "The story so far", recent=True))
        out.print(drawing.hand(self.deck, game))

    def choose(self, turn: "PersonsTurn", game: GameView) -> Action:
        return turn.pick_colour(turn.pick_card())

    def show_hinted(self, game: GameView, move: Action) -> None:
        """Whatever of a hinted move its cards' names do not say."""

    def after_move(self, turn: "PersonsTurn", move: Action) -> None:
        """While the person still has the screen."""

    def show_last(self, game: GameView) -> None:
        """The table at the end of a replay."""


def drawing_of(plan: Plan) -> GameDrawing[View]:
    found: type[GameDrawing[View]] = import_module(f"narrator.cli.games.{plan.game.home}").DRAWING
    return found(plan)
