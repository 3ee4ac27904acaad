"""Solo Stories in the terminal."""

from narrator.cli.common import out
from narrator.cli.games.never_ending import BoardDrawing
from narrator.cli.terminal import drawing
from narrator.table import TableView
from rules.games.never_ending import NeverEndingView


class SoloDrawing(BoardDrawing):
    def show_turn(self, view: TableView, game: NeverEndingView) -> None:
        if len(game.hand) == 1 and all(move.kind != "end" for move in game.moves):
            # Swapping for an End card can take many goes, and nothing else changes.
            out.print(drawing.hand(self.deck, game))
        else:
            super().show_turn(view, game)


DRAWING = SoloDrawing
