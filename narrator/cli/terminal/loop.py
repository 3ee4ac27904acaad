"""Playing at the terminal: give the table whatever it waits for, until the game ends or people leave."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress

from rich.text import Text

from narrator.cli.common import at_terminal, err, notice, out, program, quoted
from narrator.cli.terminal import announcing, drawing, screen
from narrator.cli.terminal.game_drawing import drawing_of
from narrator.cli.terminal.person import PersonsTurn
from narrator.cli.terminal.screen import Leave, Questions, StartOver, say
from narrator.errors import ModelError
from narrator.models import Model
from narrator.table import Table, reading_seconds
from narrator.text import count


class TerminalTable:
    def __init__(self, table: Table, model: Model | None) -> None:
        self.table, self.model = table, model
        self.players = table.plan.players
        self.people = table.plan.people if at_terminal() else ()
        self.game, self.drawing = table.plan.game, drawing_of(table.plan)
        commands: dict[str, Callable[[], None]] = {"hint": lambda: say(f"💡 {self.drawing.advice}")}
        commands["undo"] = self._undo
        commands |= {"rules": lambda: announcing.how_to_play(table.plan), "story": self._story, "quit": _quit}
        commands["help"] = lambda: announcing.commands(commands)
        self.ask = Questions(commands)
        self.announced = 0
        self.unjudged = False
        """Whether the last turn announced still waits for its verdict."""
        self.at_screen: int | None = None
        """Whose hand is showing."""
        self.read_by = 0.0

    def play(self) -> None:
        if self.people:
            screen.allow_editing()
        try:
            self._welcome()
            while self.table.waiting.kind != "over":
                with suppress(StartOver):
                    self._next()
                self._announce()
            self._finish()
        except Leave:
            self._say_saved()
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                err.print()
            if self.table.waiting.kind != "over":
                self._say_saved()
            raise
        else:
            book = " --format html --out storybook.html" if self.game.tells_story else ""
            notice("To make it a storybook:" if book else "To see it again:")
            notice(f"{program()} replay {quoted(self.table.path)}{book}")

    def _say_saved(self) -> None:
        notice("Your game is saved. To go on:")
        notice(f"{program()} resume {quoted(self.table.path)}")

    def _welcome(self) -> None:
        view = self.table.view()
        announcing.title(view.plan, view.game_number)
        if self.people:
            words = "rules, help or quit" if self.game.races else "hint, undo, rules, story, help or quit"
            say(f"At any question you can type {words}.", "dim")
        say()
        # A resumed game shows its last round again.
        self.announced = 0 if self.game.hides_story else max(view.turns_taken - len(self.players), 0)
        if self.people:
            self.drawing.welcome(self.ask)
        self._announce()

    def _next(self) -> None:
        waiting = self.table.waiting
        if waiting.kind == "next-game":
            self._next_game()
        elif self.people and self.drawing.takes_over(self.table, self.ask):
            return
        elif waiting.automatic or not self.people:
            self._think()
        elif waiting.kind == "ruling":
            self._rule()
        elif waiting.kind == "listen":
            self._listen()
        else:
            self._move(waiting.seats[0])

    def _think(self) -> None:
        waiting = self.table.waiting
        player = self.players[waiting.seats[0]]
        who = (
            "🧐 The judge is reading"
            if waiting.kind == "judge"
            else f"{drawing.face(player)} {player.name} is thinking"
        )
        try:
            with self._busy(who):
                self.table.step(stand_in=not self.people)
                # The next turn was told while the last was being read. It waits for the reader.
                screen.pause(self.read_by - time.monotonic())
        except ModelError as error:
            if not self.people:
                raise
            say(str(error), "yellow")
            try:
                self.ask.wait("Nothing is lost. Press Enter to try again, or type quit.")
            except Leave:
                raise error from None

    def _busy(self, doing: str) -> AbstractContextManager[object]:
        return err.status(Text(f"{doing}…")) if self.game.tells_story else nullcontext()

    def _announce(self) -> None:
        view = self.table.view()
        hidden = view.turns_taken - len(view.turns)
        self.announced = min(self.announced, view.turns_taken)
        for number, turn in enumerate(view.turns, hidden):
            fresh = number >= self.announced
            if fresh:
                announcing.turn(turn, view.plan)
                if at_terminal() and turn.source != "human" and (view.plan.timed or not self.game.races):
                    self.read_by = time.monotonic() + reading_seconds(turn)
            if turn.verdict and (fresh or (self.unjudged and number == self.announced - 1)):
                announcing.verdict(turn, self.players, with_reason=not self.people)
        self.announced, self.unjudged = view.turns_taken, view.waiting.kind in ("judge", "ruling")
        if view.waiting.kind == "computer" or not self.people:
            self.drawing.show_onlookers(view.game)

    def _move(self, seat: int) -> None:
        secret = self.table.hides_hand(seat, self.people)
        if secret and self.at_screen != seat:
            self.ask.wait(f"{self.players[seat].name} is next. Everybody else look away, then press Enter.")
            self.at_screen = seat
        try:
            PersonsTurn(self.table, self.drawing, self.model, self.ask.commands).take()
        except (Leave, KeyboardInterrupt):
            if secret:
                screen.clear()
            raise
        finally:
            waiting = self.table.waiting
            if secret and (waiting.kind, waiting.seats) != ("move", (seat,)):
                screen.clear()
                self.at_screen = None

    def _listen(self) -> None:
        view = self.table.view()
        self.ask.wait(
            f"{self.players[view.waiting.seats[0]].greeting} "
            f"The story has {count(view.pieces, 'picture')}. Press Enter to hide it and retell it."
        )
        self.table.ready()
        screen.clear()

    def _rule(self) -> None:
        view = self.table.view()
        assert view.opinion is not None
        opinion, turn = view.opinion, view.turns[-1]
        self.table.think_ahead()
        what = view.judging
        headline = {
            "match": f"Yes, that {what} works!",
            "mismatch": "Not quite.",
            "unsure": "I am not sure.",
            "not_judged": "I cannot judge that.",
        }[opinion.judged]
        mock = what == "ending" and self.model is not None and self.model.source == "mock"
        say(Text(f"🧐 The {'mock ' * mock}judge: {headline} ", "bold") + Text(opinion.reason, "not bold"))
        if opinion.tip and opinion.judged != "match" and turn.seat in self.people:
            say(f"💡 {opinion.tip}")
        if opinion.judged in ("unsure", "not_judged"):
            self.table.rule(self.ask.yes(f"You decide! Is it a {turn.laid[0].mood} ending?"))
            return
        answers = dict.fromkeys(("agree", "yes", "y", "ok"), False)
        answers |= dict.fromkeys(("overrule", "o", "no", "n", "disagree"), True)
        advice = "Press Enter to agree with the judge, or type no to overrule."
        overruled = self.ask.choose(advice, answers, help=advice, default="agree")
        self.table.rule(opinion.judged != "match" if overruled else None)

    def _finish(self) -> None:
        if self.game.tells_story:
            # The game is whole without a title, so an outage now is not worth reporting.
            with suppress(ModelError), self._busy("Thinking of a title"):
                self.table.give_title()
        announcing.ending(self.table.view(), self.table.transcript())

    def _next_game(self) -> None:
        self._finish()
        if self.people:
            self.ask.wait("Press Enter for the next game.")
        self.table.next_game()
        self.announced = 0
        announcing.title(self.table.plan, self.table.view().game_number)

    def _story(self) -> None:
        if self.game.hides_story or not self.game.tells_story:
            say("No peeking!" if self.game.hides_story else f"{self.game.title} has no story.")
        else:
            out.print(drawing.story(self.table.view().turns, "The story so far"))

    def _undo(self) -> None:
        if not self.table.view().can_undo:
            say(
                "A race cannot be taken back." if self.game.races else "There is no move to take back.",
                "yellow",
            )
            return
        finished = self.table.view().game.outcome
        if finished and not Questions({}).yes("This game is over. Take back its last move?", default=False):
            say("Nothing is taken back. Press Enter for the next game.")
            return
        self.table.undo()
        if self.game.hides_story:
            screen.clear()
        say("↩ The last move is taken back.")
        raise StartOver


def _quit() -> None:
    raise Leave
