"""Pizza!: clauses (PIZ), rulings (GP) and scenarios (PIZ-S)."""

from dataclasses import replace

import pytest

from rules import CHANCE, SetupError, new_setup, next_setup


@pytest.fixture
def called(new):
    """B deals C, D and A their cards, in that order, and calls the blue pizza."""

    def build(a="glasses", c="whale", d="frog", stack=None):
        game = new("pizza", 4, first=1).draws(f"{c} {d} {a}", "pizza").do("call", "pizza")
        if stack is not None:
            game.state = replace(game.state, stack=tuple(stack.split()))
        return game

    return build


def race(game, *claims):
    """Each claim is a seat and whether it named its card. Everybody else holds."""
    silent = [seat for seat in game.to_act if seat not in dict(claims)]
    for seat, named in claims:
        game.do("slap", game.hands[seat][0], seat=seat, named=named)
    for seat in silent:
        game.do("hold", seat=seat)
    return game


@pytest.mark.parametrize("players", [2, 7])
def test_three_to_six_players(players):
    with pytest.raises(SetupError, match="3 to 6"):
        new_setup("pizza", players)


def test_everybody_but_the_dealer_has_one_secret_card(called):
    view = called().view(0)
    assert (view.hand, view.hand_sizes, view.stack) == (("glasses",), (1, 0, 1, 1), 45)
    assert view.to_act == (0, 2, 3)


def test_only_a_matching_card_after_the_call(new, called):
    game = new("pizza", 3).draws("glasses frog", "pizza")
    assert "waiting for player 1" in str(game.refusal("slap", "glasses", seat=1, named=True))
    assert "the card turned up" in str(game.refusal("call", "frog"))
    assert (
        str(called().refusal("slap", "frog", seat=3, named=True))
        == "the frog card is green, and the call is blue"
    )


def test_nobody_has_to_lay(called):
    game = race(called()).draws("cake").do("call", "cake", seat=1)
    assert (game.colour, game.pile, game.hands[0]) == ("pink", ("pizza", "cake"), ("glasses",))


def test_the_winner_deals_to_empty_hands(called):
    game = race(called(), (0, True))
    assert (game.scores, game.dealer, game.draw().count) == ((2, 0, 0, 0), 0, 1)
    assert game.draws("cake").hands == ((), ("cake",), ("whale",), ("frog",))


@pytest.mark.parametrize(("order", "scores"), [((0, 2), (3, 0, 0, 0)), ((2, 0), (0, 0, 3, 0))])
def test_the_earliest_takes_everything(called, order, scores):
    assert race(called(), *((seat, True) for seat in order)).scores == scores


def test_a_card_not_named_is_passed_over(called):
    assert race(called(), (0, False), (2, True)).scores == (0, 0, 3, 0)


def test_each_seat_answers_once(called):
    game = called().do("hold", seat=0)
    assert "waiting for player 3 and player 4" in str(game.refusal("slap", "glasses", seat=0, named=True))


def test_when_nobody_names_the_pile_stays_and_hands_are_refilled(called):
    game = race(called(), (0, False))
    assert (game.scores, game.pile, game.dealer) == ((0, 0, 0, 0), ("pizza", "glasses"), 1)
    assert game.draws("cake").hands[0] == ("cake",)
    assert game.draws("robot").to_act == (CHANCE,)


def test_only_the_colour_just_called_is_barred(called):
    game = race(called(c="tree", d="pig")).draws("robot", "apple").do("call", "apple")
    assert race(game, (2, True)).scores == (0, 0, 4, 0)
    game = race(race(called()).draws("cake").do("call", "cake"))
    assert game.draws("robot").kinds == {"call"}


def test_the_jolly_matches_anything_and_is_called_as_anything(called):
    assert race(called(a="jolly"), (0, True)).scores == (2, 0, 0, 0)
    game = race(called()).draws("jolly")
    assert "other than" in str(game.refusal("call", "jolly", colour="blue"))
    view = game.do("call", "jolly", colour="green", picture="teapot").view(3)
    assert (view.colour, view.invented, view.moves[0].kind) == ("green", "teapot", "slap")


def test_the_last_card_is_kept_for_a_call(called):
    game = race(called(stack="cake hat"), (0, True), (2, True)).draws("cake")
    assert game.hands[1:3] == (("cake",), ())
    assert game.draws("hat").moves == (game.action("call", "hat", seat=0),)


def test_the_final_call_is_played_out(called):
    outcome = race(called(stack=""), (2, True)).outcome()
    assert (outcome.winners, outcome.scores) == ((2,), (0, 0, 2, 0))
    assert race(called(stack="robot")).draws("robot").outcome().scores == (0, 0, 0, 0)


def test_a_tie_is_shared(called):
    game = race(called(stack="cake apple"), (0, True)).draws("cake", "apple").do("call", "apple")
    assert race(game, (3, True)).outcome().winners == (0, 3)


def test_it_ends_when_everybody_declines_and_the_next_game_starts_afresh(new):
    game = new("pizza", 3)
    while game.to_act:
        if draw := game.draw():
            game.draws(" ".join(draw.pool[: draw.count]))
        else:
            game.state = game.play(game.moves[-1])
    assert len(game.pile) == 47
    assert (next_setup(game.state).first, next_setup(game.state).stack) == (1, None)
