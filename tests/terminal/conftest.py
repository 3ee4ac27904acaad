import io
import re
import sys
from dataclasses import dataclass

import pytest

from narrator.cli import main
from narrator.cli.terminal import screen
from narrator.table import read_transcripts
from narrator.table.saves import save_paths

ENDINGS = {
    "happy": "they laughed and hugged and cheered at the party.",
    "sad": "she cried bitter tears, all alone.",
    "scary": "a ghost crept out of the shadow and he screamed.",
    "surprise": "it turned out to be a dream all along.",
}


def saved_games():
    return read_transcripts(save_paths()[0])


class Child:
    """Reads the screen and answers the last question on it, never with a coordinate."""

    def __init__(self):
        self.cards = []

    def __call__(self, shown):
        self.cards = re.findall(r"▶ (\d)", shown) or self.cards
        text = " ".join(shown.split())
        replies = {
            r"Type its number or name": lambda _: self.cards[-1],
            r"Give the story a (\w+) ending": lambda found: ENDINGS[found[1]],
            r"(?:bring in|Begin a story with) (.+?)\.": lambda found: f"we met the {found[1]} and",
            r"Retell the story": lambda _: saved_games()[-1].text,
            r"What is it\?": lambda _: "a teapot",
            r"\? 1: ": lambda _: "1",
            r"\(yes": lambda _: "yes",
            r"Same colour\?": lambda _: (re.findall(r"Your card: \S+ (\w+)", text) or [""])[-1],
            r"Where does|[Pp]ress Enter to hide|then press Enter|Press Enter": lambda _: "",
        }
        asked = [
            (found, reply) for question, reply in replies.items() for found in re.finditer(question, text)
        ]
        assert asked, f"no question in: {text}"
        found, reply = max(asked, key=lambda pair: pair[0].start())
        return reply(found)


class Keyboard(io.TextIOBase):
    def __init__(self, answer):
        self.answer = answer

    def isatty(self):
        return True

    def readline(self):
        return self.answer()


@dataclass
class Run:
    code: int
    out: str
    err: str
    screens: list
    """What was printed before each question."""

    @property
    def said(self):
        return " ".join(self.out.split())

    @property
    def game(self):
        return saved_games()[-1]


@pytest.fixture
def narrator(monkeypatch, capsys):
    """Run a command. `typed` lines come first; then a child plays on if `child`, or the input ends."""
    monkeypatch.setattr(screen, "pause", lambda seconds: None)
    monkeypatch.setattr("os.fsync", lambda file: None)

    def run(*args, typed=None, child=False):
        screens, errors, waiting, player = [], [], list(typed or []), Child()

        def answer():
            shown = capsys.readouterr()
            screens.append(shown.out)
            errors.append(shown.err)
            assert len(screens) < 600, "the game goes round in circles"
            line = waiting.pop(0) if waiting else player if child else None
            if isinstance(line, BaseException):
                raise line
            return "" if line is None else f"{line(shown.out) if callable(line) else line}\n"

        monkeypatch.setattr(sys, "stdin", Keyboard(answer) if typed is not None or child else io.StringIO())
        with pytest.raises(SystemExit) as stopped:
            main([word for arg in args for word in (arg.split() if isinstance(arg, str) else [str(arg)])])
        rest = capsys.readouterr()
        return Run(stopped.value.code, "".join(screens) + rest.out, "".join(errors) + rest.err, screens)

    return run


@pytest.fixture
def child():
    return Child()
