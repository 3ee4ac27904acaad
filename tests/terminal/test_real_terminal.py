"""What only a pseudo-terminal can show: single keys, escape codes, and a killed process."""

import os
import re
import select
import subprocess
import sys

import pytest

from narrator.table import Table, new_plan, read_transcripts
from narrator.table.saves import save_paths

pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")


class Terminal:
    def __init__(self, command, environment):
        self.keys, far_end = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "narrator", *command.split()],
            stdin=far_end,
            stdout=far_end,
            stderr=far_end,
            env={**os.environ, "TERM": "xterm-256color", "PYTHONUTF8": "1", "NO_COLOR": "", **environment},
        )
        os.close(far_end)
        self.unread = b""

    def until(self, text):
        while text.encode() not in self.unread:
            assert select.select([self.keys], [], [], 60)[0], f"{text!r} never came: {self.unread!r}"
            self.unread += os.read(self.keys, 4096)
        shown, _, self.unread = self.unread.partition(text.encode())
        return shown.decode()

    def type(self, keys):
        os.write(self.keys, keys.encode())

    def answer(self, question, line):
        shown = self.until(question) + self.until("> ")
        self.type(f"{line}\n")
        return shown


@pytest.fixture
def terminal():
    opened = []

    def terminal(command, **environment):
        opened.append(Terminal(command, environment))
        return opened[-1]

    yield terminal
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.keys)


def test_one_key_slaps_in_colour_and_a_kill_loses_nothing(terminal):
    def first_call(seed):
        table = Table.begin(new_plan("pizza", people=[""], first=1, seed=seed), None)
        table.step()
        return table

    tables = map(first_call, range(200))
    table = next(t for t in tables if len(t.view(0).game.moves) > 1 and not t.reactions()[0].action.cards)
    game = terminal(f"play pizza --first 2 --seed {table.plan.seed}")
    game.answer("ready", "")
    assert "48;5;" in game.until("turned up")
    # A key from before the race opens is ignored, so the bar is hit until it counts.
    while b"Name your picture" not in game.unread:
        game.type(" ")
        if select.select([game.keys], [], [], 0.05)[0]:
            game.unread += os.read(game.keys, 4096)
    game.answer("Name your picture", table.view(0).game.hand[0])
    game.until("You collected 2 cards")
    game.process.kill()
    assert read_transcripts(save_paths()[0])[0].scores == (2, 0, 0)


def test_the_up_arrow_brings_back_words_to_mend(terminal):
    game = terminal("play continue --model mock --seed 2")
    game.answer("Which card", "1")
    game.answer("Begin a story", "Zog had a")
    game.answer("keep your words", "\x1b[A camera.")
    game.until("You began")
    assert read_transcripts(save_paths()[0])[0].turns[0].text == "Zog had a camera."


def test_remember_wipes_the_scrollback_and_the_line_history_without_colour(terminal):
    game = terminal("play remember --model mock --people 2 --computers 0 --seed 1", NO_COLOR="1")
    shown = game.answer("Begin a story", "xylophone")
    shown += game.answer("keep your words", "")
    shown += game.answer("hide it", "")
    assert not re.search(r"\x1b\[(?:[\d;]*;)?[34]\d[;m]", shown)
    assert "\x1b[2J" in game.until("\x1b[3J")
    assert "xylophone" not in game.answer("Retell the story", "\x1b[Aum") + game.until("The judge")
