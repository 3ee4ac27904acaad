from dataclasses import replace

import pytest

from narrator.errors import ModelError
from narrator.models.mock import MockModel
from narrator.table import Slap, Table, new_plan

ENDINGS = {
    "happy": "they laughed and hugged and cheered at the party.",
    "sad": "she cried bitter tears, all alone.",
    "scary": "a ghost crept out of the shadow and he screamed.",
    "surprise": "it turned out to be a dream all along.",
}


class Puppet(MockModel):
    """The mock, with a judge that can be told what to say and a plug that can be pulled."""

    def __init__(self):
        super().__init__()
        self.down = False
        self.readings = []
        self.prompts = []
        self.before_reply = lambda: None

    def chat(self, prompt, **settings):
        if self.down:
            raise ModelError("The server is down.")
        self.before_reply()
        self.prompts.append(prompt)
        if prompt.name.startswith("judge") and self.readings:
            return self.readings.pop(0)
        return super().chat(prompt, **settings)


@pytest.fixture
def model():
    return Puppet()


@pytest.fixture
def begin(model, tmp_path):
    tables = []

    def begin(game="never-ending", *, people=("Ada",), seed=1, save=False, **choices):
        path = tmp_path / f"game-{len(tables)}.jsonl" if save else None
        tables.append(Table.begin(new_plan(game, people=people, seed=seed, **choices), model, path))
        return tables[-1]

    yield begin
    for table in tables:
        table.close()


def _good_words(table, task):
    if task is None:
        return ""
    if task.kind == "ending":
        return ENDINGS[task.mood]
    if task.kind == "retelling":
        return table.transcript().text
    names = " and ".join(card.name for card in task.pictures)
    return f"we met the {names}" + (", but" if task.shape == "open" else ".")


def _act(table):
    waiting = table.waiting
    if waiting.automatic:
        table.step()
    elif waiting.kind == "move":
        move = table.view(waiting.seats[0]).prompt.offers[0]
        move = replace(move.move, picture="teapot" * move.invents)
        table.play(move, _good_words(table, table.task(move)))
    elif waiting.kind == "race":
        table.race({seat: Slap(0.1, "thing", accepted=True) for seat in waiting.seats})
    else:
        {"listen": table.ready, "ruling": table.rule, "next-game": table.next_game}[waiting.kind]()


@pytest.fixture
def play_until():
    """People play their first legal move, with good words, until something is so."""

    def play_until(table, reached=lambda table: table.waiting.kind == "over"):
        while not reached(table):
            assert table.waiting.kind != "over", "the game ended first"
            _act(table)
        return table

    return play_until


@pytest.fixture
def at_ending(begin, play_until):
    """A Solo game in which Ada holds only her End card: the table, the move, and endings right and wrong."""

    def at_ending(**choices):
        table = play_until(begin("solo", **choices), lambda t: t.view(0).game.moves[0].kind == "end")
        move = table.view(0).game.moves[0]
        mood = table.task(move).mood
        return table, move, ENDINGS[mood], ENDINGS["sad" if mood == "happy" else "happy"]

    return at_ending
