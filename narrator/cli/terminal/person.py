"""A person's turn: see the table, pick a move, and tell its words."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from rich.text import Text

from narrator.cli.common import err, out
from narrator.cli.terminal import announcing, drawing
from narrator.cli.terminal.game_drawing import GameDrawing
from narrator.cli.terminal.screen import Questions, StartOver, recalling, say
from narrator.errors import ModelError
from narrator.games import the
from narrator.models import Model
from narrator.table import MAX_PICTURE, MAX_TEXT, Table
from narrator.text import count, listed
from rules import Action, Task, View

_PROMPT_WORDS = 7
_NUMBER = re.compile(r"\W*(\d+)\W*")


class PersonsTurn:
    def __init__(
        self,
        table: Table,
        game: GameDrawing[View],
        model: Model | None,
        commands: Mapping[str, Callable[[], None]],
    ) -> None:
        self.table, self.drawing, self.model = table, game, model
        self.view = table.view(table.waiting.seats[0])
        assert self.view.prompt is not None
        self.prompt, self.deck = self.view.prompt, table.plan.setup.deck
        self.offers = {offer.move: offer for offer in self.prompt.offers}
        self.moves = [move for move in self.offers if move.kind != "give-up"]
        self.ask = Questions({**commands, "hint": self._hint, "back": _back})
        self.ask.commands["help"] = lambda: announcing.commands(self.ask.commands)
        if len(self.moves) < len(self.offers):
            self.ask.commands["give up"] = self._give_up
        self.chosen: Action | None = None
        self.ideas: dict[str, str] = {}
        """By the number that they were shown with."""

    def take(self) -> None:
        self.drawing.show_turn(self.view, self.view.game)
        move = self.drawing.choose(self, self.view.game)
        if self.offers[move].invents:
            picture = self.ask.words("The jolly can show anything you like. What is it?", limit=MAX_PICTURE)
            first, _, rest = picture.partition(" ")
            move = replace(move, picture=rest if rest and first.lower() in ("a", "an", "the") else picture)
        self.chosen, task = move, self.table.task(move)
        self.table.play(move, self._words(move, task) if task else "")
        self.drawing.after_move(self, move)

    def pick_card(self) -> list[Action]:
        """The moves with the card that they pick."""
        hand, question = [self.deck[card] for card in self.view.game.hand], self.prompt.question
        answers = {name: card for card in hand for name in (*card.other_names, card.noun) if name}
        answers |= {name: card for card in hand for name in (card.id, card.name)}
        answers |= {str(number): card for number, card in enumerate(hand, 1)}
        playable = [n for n, card in enumerate(hand, 1) if card.id not in self.prompt.why_not]
        default = str(playable[0]) if len({hand[n - 1].id for n in playable}) == 1 else None
        if len(hand) == 1:
            question += " Press Enter."
        else:
            question += f" Type its number or name{f', or press Enter for {default}' if default else ''}."
        advice = f"Pick a card with a ▶: {listed(map(str, playable), 'or')}."
        while (
            card := self.ask.choose(question, answers, help=advice, default=default).id
        ) in self.prompt.why_not:
            say(self.prompt.why_not[card], "yellow")
            question = advice
        return [move for move in self.moves if move.cards[:1] == (card,)]

    def pick_colour(self, moves: Sequence[Action]) -> Action:
        return self.pick_one("Which colour is the jolly?", {str(move.colour): move for move in moves})

    def pick_one(self, question: str, options: dict[str, Action]) -> Action:
        if len(options) == 1:
            return next(iter(options.values()))
        numbered = {str(number): move for number, move in enumerate(options.values(), 1)}
        menu = "   ".join(f"{number}: {name}" for number, name in enumerate(options, 1))
        return self.ask.choose(f"{question}   {menu}", options | numbered, help=f"Choose from {menu}.")

    def _words(self, move: Action, task: Task) -> str:
        # The sentence to finish stands right before the cursor.
        unfinished = self.view.open_sentence.split()
        cut = "…" if len(unfinished) > _PROMPT_WORDS else ""
        prompt = f"> {cut}{' '.join(unfinished[-_PROMPT_WORDS:])} " if unfinished else "> "
        earlier = self.view.returned.text if self.view.returned else ""
        if earlier:
            say(f"You had written this, and Enter keeps it: {earlier}")
        text = self._typed(self._invitation(task), prompt, earlier)
        if reminder := self.table.reminder(move, text):
            say(f"💡 {reminder}")
            return self._typed("Type it again, or press Enter to keep your words.", prompt, text)
        return text

    def _typed(self, question: str | Text, prompt: str, earlier: str) -> str:
        """A number alone picks an idea, and is never a piece of the story."""
        with recalling(earlier):
            typed = self.ask.words(question, prompt, limit=MAX_TEXT, default=earlier)
        while number := _NUMBER.fullmatch(typed):
            if number[1] in self.ideas:
                return self.ideas[number[1]]
            pick = f", or pick idea {listed(self.ideas, 'or')}" if self.ideas else ""
            typed = self.ask.words(f"Type your part of the story in words{pick}.", prompt, limit=MAX_TEXT)
        return typed

    def _invitation(self, task: Task) -> Text:
        if task.kind == "retelling":
            pictures_told = count(self.view.pieces, "picture")
            return Text(f"Retell the story: {pictures_told}, in order. The new card comes after.", "bold")
        if task.kind == "ending":
            return Text(f"Your last card! Give the story a {task.mood} ending.", "bold")
        begun = self.view.pieces or self.view.after_opening
        start = "Go on with the story, and bring in " if begun else "Begin a story with "
        closing = {"open": "Stop in the middle of a sentence.", "close": "This piece closes the story."}
        pictures = Text(" and ").join(drawing.label(card, colour=False) for card in task.pictures)
        return Text.assemble(start, pictures, f". {closing.get(task.shape, '')}".rstrip(), style="bold")

    def _hint_move(self) -> Action:
        hint = self.table.hint()
        move, cards = hint.action, [self.deck[card] for card in hint.action.cards]
        verb = {"discard": "Give up", "swap": "Swap", "trade": "Trade"}.get(move.kind, "Try")
        advice = f"{verb} {listed(map(the, cards))}. " if cards and len(self.moves) > 1 else ""
        say(f"💡 {advice}{hint.reason}")
        self.drawing.show_hinted(self.view.game, move)
        return move

    def _hint(self) -> None:
        move = self.chosen if self.chosen and self.chosen.kind != "retell" else self._hint_move()
        task = self.table.task(move)
        if self.model is None or task is None or task.kind == "retelling":
            return
        try:
            if self.model.downloads():
                self.model.prepare()  # it asks first, which a spinner would hide
            with err.status("Thinking of ideas…"):
                ideas, question = self.table.ideas(move), self.table.question()
        except ModelError as error:
            say(f"No ideas just now. {error}", "yellow")
            return
        # Until a card is chosen, a number means a card.
        self.ideas = {str(number): idea.text for number, idea in enumerate(ideas, 1) if self.chosen}
        notes = drawing.SOURCE_NOTES
        say(Text.assemble(f"🤔 {question.text}", (notes.get(question.source, ""), "dim")))
        say(f"💡 You could say something like this{'. Type its number to use one' * bool(self.ideas)}:")
        lines = (Text.assemble(idea.text, (notes.get(idea.source, ""), "dim")) for idea in ideas)
        out.print(drawing.bullets(lines, numbered=bool(self.ideas)))

    def _give_up(self) -> None:
        if Questions({}).yes("End this game without finishing the story?", default=False):
            self.table.play(self.view.game.moves[-1])
        raise StartOver


def _back() -> None:
    raise StartOver
