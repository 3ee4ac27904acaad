"""Remember the Story in the terminal."""

from rich.text import Text

from narrator.cli.terminal import GameDrawing, PersonsTurn, drawing, say
from narrator.table import TableView
from rules import Action
from rules.games.remember import RememberView


class RememberDrawing(GameDrawing[RememberView]):
    shown: str | None = None

    def show_onlookers(self, game: RememberView) -> None:
        if game.top and game.waiting and game.top != self.shown:
            self.shown = game.top
            say(Text("New card: ", "dim") + drawing.label(self.deck[game.top], colour=False))

    def show_table(self, view: TableView, game: RememberView) -> None:
        if game.story:
            pictures = [self.deck.picture(card, game.invented) for card in game.story]
            say(Text("In the row: ") + drawing.row(pictures, colour=False))
        if game.top:
            self.shown = game.top
            say(Text("The new card: ") + drawing.label(self.deck[game.top], colour=False))

    def choose(self, turn: PersonsTurn, game: RememberView) -> Action:
        return game.moves[0]


DRAWING = RememberDrawing
