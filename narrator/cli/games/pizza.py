"""Pizza! at the keyboard: one key to slap, or no clock at all."""

import random
import time

from rich.text import Text

from narrator.cli.common import out
from narrator.cli.terminal import GameDrawing, Leave, PersonsTurn, Questions, drawing, keys, say, screen
from narrator.games import Turn
from narrator.table import RACE_SECONDS, Plan, Slap, Table, TableView, slap_keys
from narrator.text import count, listed, one_line
from rules import Action, Card
from rules.games.pizza import PizzaView

_SHORT_WINDOW = 2.0
"""When somebody alone lacks the colour. With friends, a short race would tell them so."""
_GRACE = 0.5
"""A slap just behind the winner's still lands on the pile."""


class PizzaDrawing(GameDrawing[PizzaView]):
    advice = "Watch the colour that is called, not the picture."

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.looked: dict[int, Card] = {}

    def welcome(self, ask: Questions) -> None:
        if self.plan.timed:
            whose = [
                f"{self.plan.names[seat]}: {key.upper()}" for seat, key in slap_keys(self.plan.people).items()
            ]
            key = "the SPACE bar" if len(whose) == 1 else f"your key ({listed(whose)})"
            say(f"When the colour matches your card, hit {key}, then type your picture's name. Q stops.")
            ask.wait("Press Enter when you are ready.")

    def takes_over(self, table: Table, ask: Questions) -> bool:
        waiting, race = table.waiting, KeyboardRace(table, ask, self.looked)
        if waiting.kind == "race":
            race.run()
            return True
        if table.view().game.phase != "call":
            return False
        race.before_call()
        if waiting.automatic:
            race.call()
            return True
        name = self.plan.names[waiting.seats[0]]
        ask.wait(f"{'You deal' if name == 'You' else f'{name} deals'}! Press Enter to turn up a card.")
        return False

    def remark(self, turn: Turn) -> Text:
        if not turn.text:
            return super().remark(turn)
        said = Text(f": “{turn.text}”")
        if turn.kind == "call":
            colour = turn.colour or turn.laid[0].colour
            shown = f"  {one_line(turn.laid[0].emoji)} {str(colour).upper()}  "
            said.append("  ").append(shown, f"bold {drawing.colour_style(colour)}")
        return said

    def show_turn(self, view: TableView, game: PizzaView) -> None:
        """A dealer has nothing to look at."""

    def choose(self, turn: PersonsTurn, game: PizzaView) -> Action:
        return turn.pick_colour(game.moves)


class KeyboardRace:
    def __init__(self, table: Table, ask: Questions, looked: dict[int, Card]) -> None:
        self.table, self.ask, self.plan = table, ask, table.plan
        self.keys = {key: seat for seat, key in slap_keys(self.plan.people).items()}
        self.looked = looked
        """The card that each person last looked at."""

    def _card(self, seat: int) -> Card | None:
        return next((self.plan.setup.deck[card] for card in self.table.view(seat).game.hand), None)

    def _matches(self, seat: int) -> bool:
        return any(move.kind == "slap" for move in self.table.view(seat).game.moves)

    def before_call(self) -> None:
        """Let everybody see their own card, and only their own."""
        game = self.table.view().game
        assert isinstance(game, PizzaView)
        if game.barred:
            say(f"Nobody won that call. The pile grows to {count(len(game.pile), 'card')}!")
        for seat in self.plan.people:
            card = self._card(seat)
            if card and self.table.hides_hand(seat, self.plan.people) and self.looked.get(seat) != card:
                self.ask.wait(
                    f"A new card for {self.plan.players[seat].name}. Others look away, then press Enter."
                )
                say(drawing.label(card))
                self.ask.wait("Remember it, and press Enter to hide it.")
                screen.clear()
                self.looked[seat] = card
        out.rule(Text(f"{count(game.stack, 'card')} left", "dim"), style="color(141)")
        say(drawing.scores(self.plan.players, game.scores))
        if len(self.plan.people) == 1 and (card := self._card(self.plan.people[0])):
            say(Text("Your card: ", "bold") + drawing.label(card))

    def call(self) -> None:
        """A computer deals. The wait varies, and a key pressed before the call does not count."""
        if self.plan.timed:
            say("Ready…", "dim")
            with keys.listening() as next_key:
                for key in keys.presses(next_key, random.uniform(1.2, 2.2)):
                    _leave_on(key)
        self.table.step()

    def run(self) -> None:
        seats = self.table.waiting.seats
        self.table.race(self._timed(seats) if self.plan.timed else self._untimed(seats))

    def _untimed(self, seats: tuple[int, ...]) -> dict[int, Slap]:
        """The first claim wins, so the question goes round from the dealer and favours no seat."""
        slaps, dealer = {}, self.table.view().turns[-1].seat
        for seat in sorted(seats, key=lambda seat: (seat - dealer) % len(self.plan.players)):
            say(f"{self._to(seat)}Same colour? Type your picture's name. If not, just press Enter.", "bold")
            word = self._word(seat)
            if word and self._matches(seat):
                slaps[seat] = self._named(seat, 0, word)
            elif word:
                self._wrong_colour(seat)
        return slaps

    def _timed(self, seats: tuple[int, ...]) -> dict[int, Slap]:
        rivals = [(r.seconds, r.action) for r in self.table.reactions() if r.action.kind == "slap"]
        rivals.sort(key=lambda rival: rival[0])
        open_for = RACE_SECONDS if len(self.keys) > 1 or any(map(self._matches, seats)) else _SHORT_WINDOW
        open_for = min([open_for, *(seconds + _GRACE for seconds, move in rivals if move.named)])
        times: dict[int, float] = {}
        to_answer = set(seats)
        with keys.listening() as next_key:
            for early in keys.presses(next_key, 0):
                _leave_on(early)
            start = time.monotonic()
            while to_answer and (now := time.monotonic() - start) < open_for:
                if rivals and rivals[0][0] <= now:
                    say(f"💥 {self.plan.players[int(rivals.pop(0)[1].seat)].name}!")
                elif (key := next_key(min([open_for, *(rival[0] for rival in rivals)]) - now)) is not None:
                    _leave_on(key.lower())
                    seat = self.keys.get(key.lower(), -1)
                    if seat in to_answer:
                        to_answer.remove(seat)
                        if self._matches(seat):
                            times[seat] = time.monotonic() - start
                            say(f"💥 {self.plan.players[seat].name}! ({times[seat]:.1f} seconds)")
                        else:
                            self._wrong_colour(seat)
        slaps = {}
        for seat, seconds in times.items():
            say(f"{self._to(seat)}Name your picture!", "bold")
            slaps[seat] = self._named(seat, seconds, self._word(seat))
        return slaps

    def _word(self, seat: int) -> str:
        card = self._card(seat)
        return self.ask.line(
            unless=lambda typed: card is not None and typed.casefold() == card.name.casefold()
        )

    def _named(self, seat: int, seconds: float, word: str) -> Slap:
        doubtful = bool(word) and not self.table.names(seat, word)
        question = "I do not know that name for it. Does everybody accept it?"
        return Slap(seconds, word, accepted=doubtful and self.ask.yes(question, default=False))

    def _wrong_colour(self, seat: int) -> None:
        say(f"{self._to(seat)}That is another colour, so you keep your card.", "yellow")

    def _to(self, seat: int) -> str:
        return f"{self.plan.players[seat].name}: " if len(self.plan.people) > 1 else ""


def _leave_on(key: str) -> None:
    if key in ("q", "\x04", ""):
        raise Leave


DRAWING = PizzaDrawing
