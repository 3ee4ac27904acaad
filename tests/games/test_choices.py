"""What each level chooses. How often it wins is in benchmarks/opponents.py."""

from dataclasses import replace
from random import Random
from typing import get_args

import pytest

from benchmarks.self_play import self_play
from narrator.errors import UserError
from narrator.games import Difficulty, gameplay_of
from rules import GAMES, Stack, new_setup, start

DIFFICULTIES = get_args(Difficulty)
RIVAL = "girl cave boat end-scary"


def gameplay(setup):
    return gameplay_of(setup.game)(setup)


def plan_game(setup, rng, cards, ending=None):
    return gameplay(setup).deal(gameplay(setup), "normal", rng, ending, cards).script()


def choices(state, level):
    return {
        gameplay(state.setup).choose(state.view(state.to_act[0]), level, Random(seed)) for seed in range(8)
    }


def cards(state, level):
    return {" ".join(move.cards) for move in choices(state, level)}


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_level_plays_every_game_to_a_win(game, level):
    for players, options in (game.min_players, ()), (game.max_players, game.options):
        setup = new_setup(game.name, players, options=options)
        *_, (_, state) = self_play(setup, [level] * players, Random(3))
        assert state.outcome().winners


@pytest.mark.parametrize("game", GAMES)
def test_a_seed_repeats_its_game_and_every_hint_is_legal(game):
    setup = new_setup(game)
    first, again = (list(self_play(setup, ["normal"] * setup.players, Random(5))) for _ in range(2))
    assert first == again
    views = [state.view(seat) for _, state in first[:30] for seat in state.to_act if isinstance(seat, int)]
    assert views
    for view in views:
        advice = gameplay(setup).hint(view)
        assert advice.action in view.moves and advice.reason


def test_what_a_rival_holds_makes_no_difference(position):
    mine = "dog jail key wild end-sad"
    assert position(mine, RIVAL).view(0) == position(mine, "map fire once lost").view(0)


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_the_only_end_card_is_kept(position, level):
    assert "end-sad" not in cards(position("key chasing end-sad", RIVAL, laid="d3:dog"), level)


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_dead_cards_go_first_and_actions_are_paired(position, level):
    assert cards(position("key once end-sad", RIVAL, laid="d3:dog"), level) == {"once"}
    assert cards(position("key end-happy end-sad", RIVAL, laid="d3:dog"), level) <= {"end-happy", "end-sad"}
    assert cards(position("dog chasing jail end-sad", RIVAL), level) == {"dog chasing"}


def test_hard_leaves_the_rival_only_colours_that_they_lack(position):
    state = position("wild end-sad", "girl end-scary")
    state = replace(state, lacking=((), ("green", "pink", "yellow")))
    for move in choices(state, "hard"):
        after = state.play(move)
        assert move.kind == "wild" and after.view(1).open_spaces
        assert all(reply.kind == "swap" for reply in after.legal_moves(1))


def test_hard_keeps_a_mix_of_colours(position):
    assert cards(position("map fire key end-sad", RIVAL), "hard") <= {"map", "fire"}


def dealt(*hands, options=()):
    state = start(new_setup("continue", len(hands), options=options))
    return replace(state, phase="lead", hands=tuple(tuple(h.split()) for h in hands), stack=Stack((), ()))


def test_normal_leads_its_longest_colour_and_saves_the_jolly_for_the_last_call():
    assert cards(dealt("candy lion frog", "pig"), "normal") <= {"candy", "lion"}
    state = dealt("candy lion", "jolly frog")
    state = state.play(state.legal_moves(0)[0])
    assert (cards(state, "normal"), cards(state, "easy")) == ({""}, {"jolly"})
    state = state.play(state.legal_moves(1)[-1])
    assert cards(state.play(state.legal_moves(0)[0]), "normal") == {"jolly"}


def test_hard_sees_further_than_the_longest_colour():
    """Leading yellow loses that story. Green first hands over the lead, and so wins it."""
    state = dealt("candy lion frog", "bee crown", options=["face-up"])
    assert cards(state, "hard") == {"frog"}


@pytest.mark.parametrize(
    ("game", "wanted", "ending"),
    [
        ("never-ending", {"dog", "hiding", "cave"}, "scary"),
        ("solo", {"key", "river"}, "sad"),
        ("continue", {"frog", "pig"}, None),
        ("remember", {"frog", "pig"}, None),
        ("pizza", {"frog", "pig"}, None),
    ],
)
def test_a_planned_game_is_legal_and_tells_what_was_asked_for(game, wanted, ending):
    state, told = start(new_setup(game)), set()
    for action in plan_game(state.setup, Random(2), ending=ending, cards=sorted(wanted)):
        state = state.play(action)
        told |= set(action.cards) if action.kind in ("lay", "lead", "tell", "call", "slap") else set()
    assert wanted <= told
    assert ending is None or state.deck[state.ending].mood == ending


def test_a_plan_that_cannot_be_met_is_refused():
    with pytest.raises(UserError, match="no picture card called 'teapot'"):
        plan_game(new_setup("solo"), Random(1), cards=["teapot"])
    with pytest.raises(UserError, match="room for 7 pictures"):
        plan_game(new_setup("solo"), Random(1), cards=new_setup("solo").deck.of_kind("place"))
