"""Continue the Story: clauses (CTS), rulings (GC) and scenarios (CTS-S)."""

from collections import Counter

import pytest

from rules import Outcome, Series, SetupError, new_setup, next_setup, standard_deck

DECK = standard_deck("cards")
YELLOWS, GREENS = "candy lion crown bee tent", "frog dragon tree turtle apple"


def test_the_deck():
    assert Counter(DECK[c].colour for c in DECK.ids) == {
        "blue": 12,
        "yellow": 12,
        "green": 12,
        "pink": 12,
        None: 1,
    }
    assert DECK["jolly"].kind == "jolly"
    assert DECK["candy"].colour == DECK["fisherman"].colour
    assert DECK["pizza"].colour == DECK["glasses"].colour == "blue"
    assert "detective" in DECK and "painting" in DECK
    assert all(card.name.isalpha() for card in DECK.cards)
    assert len({card.emoji for card in DECK.cards} - {""}) == 49


@pytest.mark.parametrize("family", ["board", "cards"])
def test_no_name_belongs_to_two_cards(family):
    names = [name for card in standard_deck(family).cards for name in (card.name, *card.other_names)]
    assert len(names) == len(set(names))


def test_five_secret_cards_each_and_a_leads(new):
    game = new("continue", 2).draws(YELLOWS, GREENS)
    view = game.view(1)
    assert (view.hand, view.hand_sizes, view.hands) == (tuple(GREENS.split()), (5, 5), ())
    assert game.to_act == (0,)


def test_the_lead_sets_the_colour(dealt):
    game = dealt("candy frog", "fisherman lion pizza")
    assert {move.cards for move in game.moves} == {("candy",), ("frog",)}
    assert game.do("lead", "candy").colour == "yellow"
    assert str(game.refusal("lay", "pizza")) == "the pizza card is blue, and this story is yellow"
    assert "exactly one card" in str(game.refusal("lay", "fisherman lion"))
    assert game.do("lay", "fisherman").story == ("candy", "fisherman")


def test_a_whole_story(dealt):
    game = dealt("candy lion crown", "frog", "bee pizza").do("lead", "candy")
    assert (game.to_act, game.skipped) == ((2,), (1,))
    game.do("lay", "bee")
    assert not game.closes(game.action("lay", "lion"))
    game.do("lay", "lion", seat=0)
    assert game.closes(game.action("lay", "crown"))
    game.do("lay", "crown", seat=0)
    assert (game.scores, game.story, game.to_act) == ((4, 0, 0), (), (1,))
    assert game.moves == (game.action("lead", "frog"),)


def test_the_most_cards_wins_when_every_hand_is_empty(dealt):
    game = dealt("candy frog", "lion").do("lead", "candy").do("lay", "lion")
    assert game.outcome() is None
    outcome = game.do("lead", "frog").outcome()
    assert (outcome.winners, outcome.scores) == ((1,), (1, 2))


def test_a_matching_card_cannot_be_held_back(dealt):
    assert "must go on" in str(dealt("candy", "lion jolly").do("lead", "candy").refusal("pass"))


def test_the_next_player_with_cards_after_the_collector_leads(dealt):
    assert dealt("candy frog", "lion pig", "pizza").do("lead", "candy").do("lay", "lion").to_act == (2,)
    assert dealt("candy frog", "lion pig", "").do("lead", "candy").do("lay", "lion").to_act == (0,)


def test_one_card_stories_and_a_shared_win(dealt):
    outcome = dealt("candy", "frog").do("lead", "candy").do("lead", "frog").outcome()
    assert (outcome.winners, outcome.scores) == ((0, 1), (1, 1))
    assert Series(players=2).after(outcome).games_won == (1, 1)


def last_call(dealt, **more):
    game = dealt("candy crown", "jolly frog", "lion pizza", **more).do("lead", "candy")
    return game.do("pass").do("lay", "lion").do("lay", "crown")


def test_the_jolly_gets_one_last_call(dealt):
    played = last_call(dealt).do("lay", "jolly")
    assert (played.scores, played.to_act) == ((0, 4, 0), (2,))
    kept = last_call(dealt).do("pass")
    assert (kept.scores, kept.to_act) == ((3, 0, 0), (1,))


def test_fair_jolly_is_played_instead_of_being_skipped(dealt):
    game = dealt("candy crown", "jolly frog", options=["fair-jolly"]).do("lead", "candy")
    assert "must play the jolly" in str(game.refusal("pass"))
    game = dealt("candy", "jolly frog", options=["fair-jolly"])
    assert not game.closes(game.action("lead", "candy"))
    assert game.do("lead", "candy").kinds == {"lay"}


def test_a_led_jolly_takes_any_colour_but_the_last(dealt):
    game = dealt("candy frog", "jolly").do("lead", "candy").do("pass")
    assert [move.colour for move in game.moves] == ["blue", "green", "pink"]
    assert "choose a colour" in str(game.refusal("lead", "jolly", colour="yellow"))
    assert "choose a colour" in str(game.refusal("lead", "jolly"))
    lead = game.action("lead", "jolly", colour="green", picture="teapot")
    assert [card.name for card in game.pictures(lead)] == ["teapot"]
    view = game.play(lead).view(0)
    assert (view.colour, view.invented, view.moves[0].cards) == ("green", "teapot", ("frog",))


def test_the_stack_is_carried_and_the_lead_moves_on(new):
    game = new("continue", 2).draws(YELLOWS, GREENS)
    while game.to_act:
        game.state = game.play(game.moves[0])
    setup = next_setup(game.state)
    assert (setup.first, len(setup.stack)) == (1, 39)
    assert not set(setup.stack) & set(f"{YELLOWS} {GREENS}".split())
    with pytest.raises(SetupError, match="2 to 6"):
        new_setup("continue", 7)


def test_a_short_stack_is_dealt_before_the_used_cards_are_shuffled(resumed):
    game = resumed("continue", 2, YELLOWS + " frog pig").draws(YELLOWS)
    assert (game.draw().pool, game.draw().count) == (("frog", "pig"), 2)
    game.draws("frog pig")
    assert (len(game.draw().pool), game.draw().count) == (42, 3)
    assert len(game.draws("pizza hat cake").carried_stack) == 39


def test_face_up(dealt):
    assert dealt("candy", "frog", options=["face-up"]).view(0).hands == (("candy",), ("frog",))


def series(rows, **more):
    table = Series(players=3, **more)
    for scores in rows:
        table = table.after(Outcome((scores.index(max(scores)),), scores, "most-cards", ""))
    return table


def test_a_series_by_games_won():
    table = series([(15, 0, 0)] * 3 + [(0, 15, 0)] + [(4, 5, 6)] * 4, scoring="games", length=8)
    assert (table.standing, table.leaders, table.finished) == ((3, 1, 4), (2,), True)
    assert table.totals == (61, 35, 24)


def test_a_series_by_points():
    table = series([(3, 2, 5), (4, 3, 3), (6, 4, 0), (2, 4, 4)], length=4)
    assert (table.standing, table.leaders) == ((15, 13, 12), (0,))
    assert Series.model_validate_json(table.model_dump_json()) == table


def test_by_default_a_series_is_one_game_a_player_for_points():
    assert (series([]).length, series([]).scoring, series([(5, 5, 5)] * 2).finished) == (3, "points", False)


def test_a_series_can_be_shared_too():
    assert series([(7, 5, 3), (5, 7, 3)], length=2).leaders == (0, 1)


def test_a_leader_with_only_the_jolly_must_lead_it(dealt):
    game = dealt("jolly", "frog")
    assert game.kinds == {"lead"} and "begin a story" in str(game.refusal("pass"))
