"""One sitting at the terminal: give the table whatever it waits for, until the game ends or people leave."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress

from rich.text import Text

from narrator.cli.common import at_terminal, err, notice, out, program, quoted
from narrator.cli.terminal import announcing, drawing, screen
from narrator.cli.terminal.person import PersonsTurn
from narrator.cli.terminal.pizza import Race
from narrator.cli.terminal.screen import Asker, Leave, StartOver, say
from narrator.errors import ModelError
from narrator.models import Model
from narrator.table import Table
from narrator.table.commentary import count
from rules import RememberView

_SECONDS_A_WORD = 0.1
_LONGEST_PAUSE = 2.0


class Sitting:
    def __init__(self, table: Table, model: Model | None) -> None:
        self.table, self.model = table, model
        self.players = table.plan.players
        self.people = table.plan.people if at_terminal() else ()
        self.game = table.plan.setup.game
        commands: dict[str, Callable[[], None]] = {"hint": self._no_hint, "undo": self._undo}
        commands |= {"rules": lambda: announcing.how_to_play(table.plan), "story": self._story, "quit": _quit}
        commands["help"] = lambda: announcing.commands(commands)
        self.ask = Asker(commands)
        self.race = Race(table, self.ask) if self.game == "pizza" and self.people else None
        self.announced = 0
        self.unjudged = False
        """Whether the last turn announced still waits for its verdict."""
        self.top: str | None = None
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
            book = "" if self.game == "pizza" else " --format html --out storybook.html"
            notice("To make it a storybook:" if book else "To see it again:")
            notice(f"{program()} replay {quoted(self.table.path)}{book}")

    def _say_saved(self) -> None:
        notice("Your game is saved. To go on:")
        notice(f"{program()} resume {quoted(self.table.path)}")

    def _welcome(self) -> None:
        view = self.table.view()
        announcing.title(view.plan, view.game_number)
        if self.people:
            words = "rules, help or quit" if self.race else "hint, undo, rules, story, help or quit"
            say(f"At any question you can type {words}.", "dim")
        say()
        # A resumed game shows its last round again.
        self.announced = max(view.turns_taken - len(self.players), 0) if self.game != "remember" else 0
        if self.race:
            self.race.explain()
        self._announce()

    def _next(self) -> None:
        waiting = self.table.waiting
        if waiting.kind == "next-game":
            self._next_game()
        elif self.race and waiting.kind != "race" and self.table.view().game.phase == "call":
            self._call(self.race)
        elif waiting.automatic or not self.people:
            self._think()
        elif self.race:
            self.race.run()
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
        return nullcontext() if self.game == "pizza" else err.status(Text(f"{doing}…"))

    def _announce(self) -> None:
        view = self.table.view()
        hidden = view.turns_taken - len(view.turns)
        self.announced = min(self.announced, view.turns_taken)
        for number, turn in enumerate(view.turns, hidden):
            fresh = number >= self.announced
            if fresh:
                announcing.turn(turn, self.players)
                if at_terminal() and turn.source != "human" and (self.race is None or self.race.timed):
                    reading = min(len(turn.text.split()) * _SECONDS_A_WORD, _LONGEST_PAUSE)
                    self.read_by = time.monotonic() + (1.0 if turn.kind == "call" else reading)
            if turn.verdict and (fresh or (self.unjudged and number == self.announced - 1)):
                announcing.verdict(turn, self.players, with_reason=not self.people)
        self.announced, self.unjudged = view.turns_taken, view.waiting.kind in ("judge", "ruling")
        if isinstance(view.game, RememberView) and view.game.top != self.top and view.game.waiting:
            self.top = view.game.top
            if view.waiting.kind == "computer" or not self.people:
                say(
                    Text("New card: ", "dim")
                    + drawing.label(view.plan.setup.deck[self.top or ""], colour=False)
                )

    def _move(self, seat: int) -> None:
        secret = (
            len(self.people) > 1
            and self.game != "remember"
            and "face-up" not in self.table.plan.setup.options
        )
        if secret and self.at_screen != seat:
            self.ask.wait(f"{self.players[seat].name} is next. Everybody else look away, then press Enter.")
            self.at_screen = seat
        try:
            PersonsTurn(self.table, seat, self.model, self.ask.commands).take()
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
        assert isinstance(view.game, RememberView)
        name = self.players[view.waiting.seats[0]].name
        self.ask.wait(
            f"{'Your turn' if name == 'You' else f'Your turn, {name}'}! "
            f"The story has {count(view.game.length, 'picture')}. Press Enter to hide it and retell it."
        )
        self.table.ready()
        screen.clear()

    def _rule(self) -> None:
        view = self.table.view()
        assert view.opinion is not None
        opinion, turn = view.opinion, view.turns[-1]
        self.table.think_ahead()
        what = "retelling" if turn.kind == "retell" else "ending"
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

    def _call(self, race: Race) -> None:
        race.before_call()
        waiting = self.table.waiting
        if waiting.automatic:
            race.call()
        else:
            name = self.players[waiting.seats[0]].name
            self.ask.wait(
                f"{'You deal' if name == 'You' else f'{name} deals'}! Press Enter to turn up a card."
            )
            PersonsTurn(self.table, waiting.seats[0], None, self.ask.commands).take()

    def _finish(self) -> None:
        if self.game != "pizza":
            # The game is whole without a title, so an outage now is not worth reporting.
            with suppress(ModelError), self._busy("Thinking of a title"):
                self.table.give_title()
        announcing.ending(self.table.view(), self.table.transcript())

    def _next_game(self) -> None:
        self._finish()
        if self.people:
            self.ask.wait("Press Enter for the next game.")
        self.table.next_game()
        self.announced, self.top = 0, None
        announcing.title(self.table.plan, self.table.view().game_number)

    def _no_hint(self) -> None:
        pizza = "💡 Watch the colour that is called, not the picture."
        say(pizza if self.race else "💡 Hints come when it is your turn to play a card.")

    def _story(self) -> None:
        if self.game in ("remember", "pizza"):
            say("No peeking!" if self.game == "remember" else "Pizza! has no story.")
        else:
            out.print(drawing.story(self.table.view().turns, "The story so far"))

    def _undo(self) -> None:
        if not self.table.view().can_undo:
            say("A race cannot be taken back." if self.race else "There is no move to take back.", "yellow")
            return
        self.table.undo()
        if self.game == "remember":
            screen.clear()
        say("↩ The last move is taken back.")
        raise StartOver


def _quit() -> None:
    raise Leave
