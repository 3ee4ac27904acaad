"""Solo Stories: clauses (SOLO), rulings (GS) and the scenario."""

import pytest

from rules import SetupError, new_setup

SEVEN = "dog jail key fire cave boat map"


def test_one_player():
    with pytest.raises(SetupError, match="for 1 player"):
        new_setup("solo", 2)


def test_eight_are_drawn_from_41(new):
    draw = new("solo").draw()
    assert (len(draw.pool), draw.count) == (41, 8)
    assert not {"once", "wild"} & set(draw.pool)


def test_play_begins_with_one_end_and_seven_others(new):
    game = new("solo").draws(SEVEN + " end-sad").do("open", "once", "d4")
    assert (game.laid, len(game.hands[0]), game.to_act) == ((("d4", "once"),), 8, (0,))


def test_any_card_is_traded_until_an_end_turns_up(new):
    game = new("solo").draws(SEVEN + " boy")
    assert len(game.moves) == 8
    assert "trade" in str(game.refusal("open", "once", "d4"))
    assert "boy" not in game.do("trade", "boy").draw().pool
    game.draws("girl").do("trade", "dog").draws("end-sad")
    assert (game.kinds, game.swaps, "boy" in game.bag) == ({"open"}, 0, True)


def test_spare_ends_are_traded(new):
    game = new("solo").draws("dog jail key fire cave end-sad end-happy end-scary")
    assert "only need one End" in str(game.refusal("trade", "dog"))
    assert game.do("trade", "end-sad").draws("boy").kinds == {"trade"}
    assert game.do("trade", "end-scary").draws("girl").kinds == {"open"}


def test_using_every_card_wins(new):
    game = new("solo").draws(SEVEN + " end-sad").do("open", "once", "d4")
    assert " is yellow, and " in str(game.refusal("lay", "jail", "d3"))
    for step in ["dog d3", "jail e3", "key e2", "fire d2", "cave c2", "map b2", "boat a2"]:
        assert "when it is your last card" in str(game.refusal("end", "end-sad"))
        game.do("lay", *step.split())
    assert (game.do("end", "end-sad").judged("match").outcome().winners, game.swaps) == ((0,), 0)


def test_two_actions_and_one_blue_need_a_counted_swap(board):
    game = board("dog chasing lost end-sad", game="solo").do("lay", "dog chasing", "d3 e3")
    assert game.kinds == {"swap", "give-up"}
    assert game.do("swap", "lost").draws("key").do("lay", "key", "e2").view(0).swaps == 1


def test_the_player_may_take_back_or_give_up(board):
    game = board("dog end-sad", game="solo")
    before = game.state
    game.do("lay", "dog", "d3")
    assert (before.hands, before.laid) == ((("dog", "end-sad"),), (("d4", "once"),))
    outcome = game.do("give-up").outcome()
    assert (outcome.winners, outcome.reason) == ((), "gave-up")
    assert "give-up" not in board("dog end-sad").kinds
