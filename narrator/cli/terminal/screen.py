"""Talking to the people at the keyboard: saying, asking, waiting and clearing."""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import TypeVar

from rich.text import Text

from narrator.cli.common import out
from narrator.table.commentary import listed
from narrator.text import one_line

Choice = TypeVar("Choice")

_SHORT = {"?": "hint", "h": "hint", "u": "undo", "q": "quit", "exit": "quit"}


class Leave(Exception):
    """The players want to stop."""


class StartOver(Exception):
    """The question no longer stands, so the table is looked at afresh."""


def say(text: str | Text = "", style: str = "") -> None:
    out.print(Text(one_line(text), style) if isinstance(text, str) else text)


def pause(seconds: float) -> None:
    time.sleep(max(seconds, 0))


def clear() -> None:
    """Wipe the screen and what has scrolled off it."""
    if out.is_terminal and not out.is_dumb_terminal:
        out.clear()
        if not out.legacy_windows:
            out.file.write("\x1b[3J")
            out.file.flush()
    else:
        out.line(out.height * 3)


def allow_editing() -> None:
    """Arrow keys mend a line, but never bring back an earlier one: that would be peeking."""
    with suppress(ImportError, AttributeError):
        import readline

        readline.set_auto_history(False)


def _plain(answer: str) -> str:
    return re.sub(r"^(?:the|an?) ", "", " ".join(re.sub(r"[^\w?]+", " ", answer.casefold()).split()))


class Asker:
    """Asks until it has an answer, and obeys a command typed at any question."""

    def __init__(self, commands: Mapping[str, Callable[[], None]]) -> None:
        self.commands = dict(commands)

    def line(self, prompt: str = "> ", *, unless: Callable[[str], bool] = lambda _: False) -> str:
        """`unless` picks out answers that only look like commands, such as a card called "story"."""
        while True:
            try:
                answer = one_line(input(prompt))
            except EOFError:
                say()
                raise Leave from None
            word = answer.casefold().removeprefix("/")
            command = self.commands.get(_SHORT.get(word, word))
            if command is None or unless(answer):
                return answer
            command()

    def wait(self, message: str) -> None:
        say(message, "bold")
        self.line()

    def words(self, question: str | Text, prompt: str = "> ", *, limit: int) -> str:
        say(question, "bold")
        while not 0 < len(answer := self.line(prompt)) <= limit:
            too_long = f"That is too long: use {limit:,} letters or fewer."
            say(too_long if answer else "Type some words and press Enter. Stuck? Type hint.", "yellow")
        return answer

    def choose(
        self, question: str, answers: Mapping[str, Choice], *, help: str, default: str | None = None
    ) -> Choice:
        """An answer may be cut short or misspelt, as long as it can mean only one thing."""
        known = {_plain(answer): choice for answer, choice in answers.items()}
        say(question, "bold")
        while True:
            answer = _plain(self.line(unless=lambda typed: _plain(typed) in known)) or default or ""
            if answer in known:
                return known[answer]
            if len(answer) > 1 and not any(letter.isdigit() for letter in answer):
                near = [name for name in known if f" {answer}" in f" {name}"]
                near = near or get_close_matches(answer, known, n=1, cutoff=0.72)
                if near and all(known[name] == known[near[0]] for name in near):
                    return known[near[0]]
            say(f"{help} You can also type {listed(self.commands, 'or')}.", "yellow")

    def yes(self, question: str, *, default: bool | None = None) -> bool:
        answers = {"y": True, "yes": True, "ok": True, "n": False, "no": False}
        hint = {None: "yes or no", True: "Enter for yes, or no", False: "yes, or Enter for no"}[default]
        chosen = None if default is None else "y" if default else "n"
        return self.choose(f"{question} ({hint})", answers, help="Type yes or no.", default=chosen)
