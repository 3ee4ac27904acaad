"""Remember the Story: clauses (RTS), rulings (GR) and scenarios (RTS-S)."""

import pytest

from rules import CHANCE, JUDGE, SetupError, new_setup, next_setup


def told(game, *cards):
    for card in cards:
        game.draws(card)
        if game.story:
            game.do("retell").judged("match")
        game.do("tell", card)
    return game


def fails(game):
    return game.do("retell").judged("mismatch")


def test_the_first_player_turns_up_a_card_and_begins(new):
    game = new("remember", 3)
    assert (len(game.draw().pool), game.draw().count, game.view(0).hand_sizes) == (49, 1, (0, 0, 0))
    assert game.draws("detective").moves == (game.action("tell", "detective", seat=0),)


def test_retell_and_then_add(new):
    game = told(new("remember", 3), "detective").draws("painting")
    view = game.view(1)
    assert (view.top, view.story, view.length, view.to_act) == ("painting", (), 1, (1,))
    assert "first retell" in str(game.refusal("tell", "painting"))
    assert game.do("retell").to_act == (JUDGE,)
    assert [card.name for card in game.story_pictures()] == ["detective"]
    game.judged("match").do("tell", "painting").draws("frog")
    assert (game.to_act, [card.name for card in game.story_pictures()]) == ((2,), ["detective", "painting"])


def test_the_card_waits_for_the_next_player(new):
    game = fails(fails(told(new("remember", 4), "frog").draws("pig")))
    assert (game.out, game.to_act, game.view(3).top) == ((1, 2), (3,), "pig")
    assert game.do("retell").judged("match").do("tell", "pig").to_act == (CHANCE,)
    assert told(game, "hat").draws("cake").to_act == (3,)


def test_the_survivor_wins_without_retelling(new):
    game = fails(fails(told(new("remember", 3), "frog", "pig", "hat").draws("cake")))
    assert (game.outcome().winners, game.outcome().reason, game.view(2).stack) == ((2,), "last-one-in", 45)


def test_whoever_tells_the_jolly_invents_it_and_it_must_be_recalled(new):
    game = fails(told(new("remember", 3), "frog").draws("jolly"))
    game.do("retell").judged("match").do("tell", "jolly", picture="teapot", seat=2)
    assert [card.name for card in game.story_pictures()] == ["frog", "teapot"]
    assert game.view(0).invented == "teapot"
    assert game.draws("pig").view(0).invented == ""


def test_the_stack_is_carried_and_the_start_rotates(new):
    setup = next_setup(fails(told(new("remember", 2), "frog").draws("pig")).state)
    assert (setup.first, len(setup.stack)) == (1, 47)
    assert not {"frog", "pig"} & set(setup.stack)
    with pytest.raises(SetupError, match="2 to 6"):
        new_setup("remember", 1)


def test_only_earlier_games_are_shuffled_into_a_new_stack(resumed):
    pool = told(resumed("remember", 2, "frog pig"), "frog", "pig").draw().pool
    assert len(pool) == 47
    assert not {"frog", "pig"} & set(pool)


def test_everybody_still_in_wins_when_all_49_are_told(new):
    game = new("remember", 3)
    first, second, *rest = game.deck.ids
    fails(told(game, first).draws(second)).do("retell").judged("match").do("tell", second)
    outcome = told(game, *rest).outcome()
    assert (outcome.winners, outcome.scores, outcome.reason) == ((0, 2), (1, 0, 1), "whole-deck")


def test_side_by_side_shows_the_story_and_can_still_be_failed(new):
    game = told(new("remember", 2, options=["side-by-side"]), "frog", "pig").draws("hat")
    assert game.view(0).story == ("frog", "pig")
    assert fails(game).outcome().winners == (1,)
