"""Tall Tale in the terminal."""

from rules.games.tall_tale import TallTaleView

from narrator.cli.terminal import GameDrawing, say
from narrator.table import TableView


class TallTaleDrawing(GameDrawing[TallTaleView]):
    def show_table(self, view: TableView, game: TallTaleView) -> None:
        say(f"The tale is {len(game.told)} cards tall.")
        super().show_table(view, game)


DRAWING = TallTaleDrawing
