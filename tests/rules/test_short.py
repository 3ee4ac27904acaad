"""The short house rule of the two board games."""

from random import Random

import pytest

from narrator.games import gameplay_of
from rules import GAMES, Deck, SetupError, new_setup, standard_deck, start


def dealt(game, players, seed, options=("short",)):
    setup, rng = new_setup(game, players, options=options), Random(seed)
    state = start(setup)
    while state.draw():
        state = state.play(gameplay_of(game)(setup).roll(state, rng))
    return state


@pytest.mark.parametrize(("game", "players"), [("solo", 1), ("never-ending", 2), ("never-ending", 4)])
def test_each_hand_has_five_cards_with_one_end_and_the_youngest_opens_and_goes_on(game, players):
    for seed in range(20):
        state = dealt(game, players, seed)
        kinds = [[state.deck[card].kind for card in hand] for hand in state.hands]
        assert [(len(hand), hand.count("end"), hand.count("once")) for hand in kinds] == [(5, 1, 0)] * players
        (opening,) = state.legal_moves(0)
        after = state.play(opening)
        assert (opening.kind, after.to_act, after.hands) == ("open", (0,), state.hands)


def test_with_more_players_than_ends_no_seat_is_favoured():
    states = [dealt("never-ending", 6, seed) for seed in range(20)]
    assert {len(hand) for state in states for hand in state.hands} == {5}
    assert any(state.deck[card].kind == "end" for state in states for card in state.hands[5])


def test_a_deck_too_small_for_it_is_refused():
    cards = standard_deck("board").cards
    one_a_colour = {card.colour: card for card in cards if card.colour}.values()
    small = Deck(
        name="small", family="board", cards=(*one_a_colour, *(c for c in cards if c.kind in ("end", "once")))
    )
    with pytest.raises(SetupError, match="add 4 more cards"):
        new_setup("never-ending", 2, options=["short"], deck=small)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_rules_for_the_young_are_the_games_own(game):
    assert set(game.options_for_the_young) <= set(game.options)
