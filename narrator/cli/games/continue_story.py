"""Continue the Story in the terminal."""

from rich.text import Text

from narrator.cli.common import out
from narrator.cli.terminal import GameDrawing, PersonsTurn, drawing, say
from narrator.table import TableView
from rules import Action
from rules.games.continue_story import ContinueView


class ContinueDrawing(GameDrawing[ContinueView]):
    def show_table(self, view: TableView, game: ContinueView) -> None:
        if game.story:
            turns = [turn for turn in view.turns if turn.story == len(game.stories)]
            out.print(drawing.story(turns, f"The {game.colour} story", recent=True))
        say(drawing.scores(self.plan.players, game.scores))
        for seat, cards in enumerate(game.hands):
            if seat != game.seat and cards:
                say(Text(f"{self.plan.names[seat]}: ") + drawing.row([self.deck[card] for card in cards]))
        out.print(drawing.hand(self.deck, game))

    def choose(self, turn: PersonsTurn, game: ContinueView) -> Action:
        if game.moves[-1].kind == "pass":
            return game.moves[0 if turn.ask.yes(turn.prompt.question) else -1]
        return super().choose(turn, game)


DRAWING = ContinueDrawing
