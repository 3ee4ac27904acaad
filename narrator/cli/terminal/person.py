"""A person's turn: see the table, pick a move, and tell its words."""

from collections.abc import Callable, Mapping

from rich.text import Text

from narrator.cli.common import err, out
from narrator.cli.terminal import announcing, drawing, scene
from narrator.cli.terminal.choosing import Chooser
from narrator.cli.terminal.screen import Asker, StartOver, say
from narrator.errors import ModelError
from narrator.models import Model
from narrator.table import MAX_TEXT, Table, Task
from narrator.table.commentary import count
from rules import Action, RememberView

_PROMPT_WORDS = 7


class PersonsTurn:
    def __init__(
        self, table: Table, seat: int, model: Model | None, commands: Mapping[str, Callable[[], None]]
    ) -> None:
        self.table, self.model = table, model
        self.view = table.view(seat)
        self.ask = Asker({**commands, "hint": self._hint, "back": _back})
        self.ask.commands["help"] = lambda: announcing.commands(self.ask.commands)
        if any(move.kind == "give-up" for move in self.view.game.moves):
            self.ask.commands["give up"] = self._give_up
        self.chooser = Chooser(table, self.view, self.ask)
        self.chosen: Action | None = None

    def take(self) -> None:
        if self.view.game.game != "pizza":
            scene.show(self.view)
        self.chosen = move = self.chooser.move()
        task = self.table.task(move)
        self.table.play(move, self._words(move, task) if task else "")
        if move.kind in ("swap", "trade"):
            drawn = self.table.view(int(move.seat)).game.hand[-1]
            say(Text("Out of the bag comes ") + drawing.label(self.view.plan.setup.deck[drawn]))
            if len(self.view.plan.people) > 1 and self.table.waiting.seats != (move.seat,):
                self.table.think_ahead()
                Asker({}).wait("Press Enter to hide your cards.")

    def _words(self, move: Action, task: Task) -> str:
        # The sentence to finish stands right before the cursor.
        unfinished = self.view.open_sentence.split()
        cut = "…" if len(unfinished) > _PROMPT_WORDS else ""
        prompt = f"> {cut}{' '.join(unfinished[-_PROMPT_WORDS:])} " if unfinished else "> "
        text = self.ask.words(self._invitation(move, task), prompt, limit=MAX_TEXT)
        if reminder := self.table.reminder(move, text):
            say(f"💡 {reminder}")
            say("Type it again, or press Enter to keep your words.", "bold")
            while len(again := self.ask.line(prompt)) > MAX_TEXT:
                say(f"That is too long: use {MAX_TEXT:,} letters or fewer.", "yellow")
            return again or text
        return text

    def _invitation(self, move: Action, task: Task) -> Text:
        game = self.view.game
        if isinstance(game, RememberView) and task.kind == "retelling":
            return Text(
                f"Retell the story: {count(game.length, 'picture')}, in order. The new card comes after.",
                "bold",
            )
        if task.kind == "ending":
            return Text(f"Your last card! Give the story a {task.mood} ending.", "bold")
        begins = move.kind == "lead" or (isinstance(game, RememberView) and not game.length)
        opening = "Begin a story with " if begins else "Go on with the story, and bring in "
        closing = {"open": "Stop in the middle of a sentence.", "close": "This piece closes the story."}
        pictures = Text(" and ").join(drawing.label(card, colour=False) for card in task.pictures)
        return Text.assemble(opening, pictures, f". {closing.get(task.shape, '')}".rstrip(), style="bold")

    def _hint(self) -> None:
        move = self.chosen if self.chosen and self.chosen.kind != "retell" else self.chooser.show_hint()
        task = self.table.task(move)
        if self.model is None or task is None or task.kind == "retelling":
            return
        try:
            if self.model.downloads():
                self.model.prepare()  # it asks first, which a spinner would hide
            with err.status("Thinking of ideas…"):
                ideas = self.table.ideas(move)
        except ModelError as error:
            say(f"No ideas just now. {error}", "yellow")
            return
        say("💡 You could say something like:")
        notes = drawing.SOURCE_NOTES
        out.print(drawing.bullets(Text.assemble(i.text, (notes.get(i.source, ""), "dim")) for i in ideas))

    def _give_up(self) -> None:
        if Asker({}).yes("End this game without finishing the story?", default=False):
            self.table.play(self.view.game.moves[-1])
        raise StartOver


def _back() -> None:
    raise StartOver
