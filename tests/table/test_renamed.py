"""A game's name decides nothing: under another, every seat sees and is asked just the same."""

from dataclasses import replace

import pytest

from rules import GAMES


def seen(table):
    people = table.plan.people
    views = [*map(table.view, (None, *people)), *(table.view_for(people, seat) for seat in (None, *people))]
    return [replace(view, plan=None, game=replace(view.game, game="")) for view in views]


@pytest.mark.parametrize("game", list(GAMES.values()), ids=GAMES)
def test_the_table_treats_a_renamed_game_alike(game, begin, play_until, monkeypatch):
    monkeypatch.setitem(GAMES, "echo", replace(game, name="echo"))

    def played(name):
        moments = []
        table = begin(name, people=("Ada", "Ben")[: game.max_players])
        play_until(table, lambda t: moments.append(seen(t)) or t.waiting.kind == "over" or len(moments) > 40)
        return moments

    assert played("echo") == played(game.name)


def test_a_screen_of_ones_own_shows_ones_own_hand_and_no_other(begin):
    table = begin("continue", people=("Ada", "Ben"))
    ada, ben = table.view_for([0]), table.view_for([1], asking=0)
    assert (ada.game.seat, ben.game.seat, ben.prompt) == (0, 1, None)
    assert ada.prompt.question == "Which card begins a new story?"
    assert [table.view_for([0, 1], asking).game.seat for asking in (None, 1, 0)] == [None, None, 0]
