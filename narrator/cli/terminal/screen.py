"""Talking to the people at the keyboard: saying, asking, waiting and clearing."""

import re
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from rapidfuzz.distance import OSA
from rich.text import Text

from narrator.cli.common import out
from narrator.text import one_line

Choice = TypeVar("Choice")

_SHORT = {"?": "help", "h": "hint", "hints": "hint", "u": "undo", "q": "quit", "exit": "quit"}
_DENIAL = re.compile(r"\b(?:not|don ?t)\b")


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


@contextmanager
def recalling(words: str) -> Iterator[None]:
    """The up arrow brings back these words, and only for now."""
    with ExitStack() as afterwards:
        with suppress(ImportError, AttributeError):
            import readline

            afterwards.callback(readline.clear_history)
            readline.add_history(words)
        yield


def _plain(answer: str) -> str:
    return re.sub(r"^(?:the|an?) ", "", " ".join(re.sub(r"[^\w?]+", " ", answer.casefold()).split()))


def _meant(answer: str, names: Collection[str]) -> list[str]:
    """The names that an answer may stand for: whole, cut short, among other words, or misspelt."""
    if answer in names:
        return [answer]
    if len(answer) < 2 or _DENIAL.search(answer):
        return []
    spelt = [name for name in names if len(name) > 1 and not name[0].isdigit()]
    if begun := [name for name in spelt if f" {answer}" in f" {name}" and not answer[-1].isdigit()]:
        return begun
    if among := [
        name for name in names if f" {name} " in f" {answer} " and (name in spelt or name.isdigit())
    ]:
        return among
    slips = {name: OSA.distance(answer, name) for name in spelt if len(name) > 2}
    fewest = min(slips.values(), default=0)
    return [name for name, wrong in slips.items() if wrong == fewest <= len(name) // 3 and len(answer) > 2]


class Questions:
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

    def words(self, question: str | Text, prompt: str = "> ", *, limit: int, default: str = "") -> str:
        say(question, "bold")
        while not 0 < len(answer := self.line(prompt) or default) <= limit:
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
            meant = _meant(answer, known)
            if meant and all(known[name] == known[meant[0]] for name in meant):
                return known[meant[0]]
            say(f"{help} Stuck? Type help." if "help" in self.commands else help, "yellow")

    def yes(self, question: str, *, default: bool | None = None) -> bool:
        answers = {"y": True, "yes": True, "yeah": True, "ok": True, "n": False, "no": False, "nope": False}
        hint = {None: "yes or no", True: "Enter for yes, or no", False: "yes, or Enter for no"}[default]
        chosen = None if default is None else "y" if default else "n"
        return self.choose(f"{question} ({hint})", answers, help="Type yes or no.", default=chosen)
