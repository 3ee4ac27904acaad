"""The Solo solver, checked against the engine itself."""

from random import Random

import pytest

from narrator.games.solo import Solo, Solver
from rules import JUDGE, Action, new_setup, standard_deck, start

PICTURES = [card.id for card in standard_deck("board").cards if card.is_picture]


def fewest_left(state):
    """By trying every move that the engine lists."""
    lays = [move for move in state.legal_moves(0) if move.kind == "lay"]
    return min((fewest_left(state.play(move)) for move in lays), default=len(state.hand) - 1)


@pytest.mark.parametrize("options", [(), ("easy",)])
@pytest.mark.parametrize("laid", ["", "d3:dog d2:fire d1:map c1:jail b1:boy b2:torch a2:key"])
def test_it_agrees_with_trying_every_move(position, options, laid):
    rng, found = Random(1), set()
    for _ in range(12):
        hand = rng.sample([card for card in PICTURES if card not in laid], 3 if options else 4)
        state = position(" ".join([*hand, "end-sad"]), laid=laid, options=options)
        left = Solver(state.setup).left_over(state.hand, state.laid)
        assert left == fewest_left(state), hand
        found.add(bool(left))
    assert found == {True, False}


def test_two_actions_and_one_blue_cannot_be_finished(position):
    state = position("dog chasing lost jail key fire cave end-sad")
    assert Solver(state.setup).left_over(state.hand) == 1
    assert "will need a swap" in Solo(state.setup).hint(state.view(0)).reason


@pytest.mark.parametrize("seed", range(8))
def test_a_solvable_deal_is_finished_with_no_swap_by_following_the_hints(seed):
    state = start(new_setup("solo", options=["solvable"]))
    state = state.play(Solo(state.setup).roll(state, Random(seed)))
    while state.to_act != (JUDGE,):
        state = state.play(Solo(state.setup).hint(state.view(0)).action)
    state = state.play(Action(JUDGE, "verdict", verdict="match"))
    assert (state.outcome().winners, state.swaps, len(state.laid)) == ((0,), 0, 8)
