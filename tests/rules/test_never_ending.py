"""Never Ending Stories: a test for each clause (NES), ruling (GN) and scenario (NES-S)."""

from collections import Counter
from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from rules import CHANCE, JUDGE, Action, SetupError, new_setup, standard_board, standard_deck

DECK = standard_deck("board")
BLUES = "dog monkey scientist robber boy doctor explorer girl"
YELLOWS = "secret-passage cave jail shop wood-at-night mountains island river"
GREENS = "thunderstorm footprints purse gifts necklace spider boat key"
PINKS = "fire playground message-in-a-bottle scroll casket-of-jewels map bicycle torch"
CORNERED = "d3:dog d2:fire d1:map c1:jail b1:boy b2:torch a2:key a1:girl"


def with_once(cards):
    return "once " + cards.split(" ", 1)[1]


def test_the_set_has_48_cards():
    sorts = Counter(DECK[card].colour or DECK[card].kind for card in DECK.ids)
    assert sorts == {
        "blue": 8,
        "yellow": 8,
        "green": 8,
        "pink": 8,
        "action": 5,
        "end": 4,
        "once": 5,
        "wild": 2,
    }
    assert "professor" in DECK["scientist"].other_names
    assert "chest" in DECK["casket-of-jewels"].other_names


@pytest.mark.parametrize(
    ("colour", "cards"),
    [("blue", BLUES), ("yellow", YELLOWS), ("green", GREENS), ("pink", PINKS)],
    ids=["nes_2", "nes_3", "nes_4", "nes_5"],
)
def test_the_pictures_of_each_colour(colour, cards):
    assert {card.id for card in DECK.cards if card.colour == colour} == set(cards.split())


def test_actions_and_ends():
    assert set(DECK.of_kind("action")) == {"chasing", "falling", "hiding", "lost", "swimming"}
    assert {DECK[card].mood for card in DECK.of_kind("end")} == {"happy", "sad", "scary", "surprise"}
    assert set(DECK.of_kind("character")) == set(BLUES.split())


def test_everybody_draws_eight_from_the_whole_bag(new):
    game = new("never-ending", 2)
    assert (len(game.draw().pool), game.draw().count) == (48, 8)
    assert "exactly 8" in str(game.refusal("draw", "dog"))
    game.draws(BLUES)
    assert "not there" in str(game.refusal("draw", BLUES))
    assert len(game.draws(PINKS).bag) == 32


def test_a_turn_lays_one_card_and_passes_on(board):
    game = board("dog key once", "jail once", "cave map once")
    assert "a turn lays one card" in str(game.refusal("lay", "dog key", "d3 c4"))
    assert "not player 2's turn" in str(game.refusal("lay", "jail", "e4", seat=1))
    assert game.do("lay", "dog", "d3").to_act == (1,)
    assert game.do("lay", "jail", "e3").to_act == (2,)
    assert game.do("lay", "map", "f3").to_act == (0,)
    assert game.view(0).hand == ("key", "once")


def test_the_youngest_must_open_and_the_next_player_lays(new):
    game = new("never-ending", 2).draws(with_once(BLUES), with_once(PINKS))
    assert game.moves == (Action(0, "open", ("once",), ("d4",)),)
    assert "begins with a Once" in str(game.refusal("lay", "boy", "d3"))
    game.do("open", "once", "d4")
    assert (game.to_act, len(game.hands[0])) == ((1,), 7)
    assert game.spaces_for("map") == {"d5"}


def test_the_nearest_holder_opens(new):
    game = new("never-ending", 3).draws(BLUES, with_once(PINKS), with_once(GREENS))
    game.do("open", "once", "d4", seat=1)
    assert (len(game.hands[1]), game.to_act) == (7, (2,))


def test_the_youngest_trades_until_a_once_card_turns_up(new):
    game = new("never-ending", 2).draws(BLUES, PINKS)
    assert "trade one card" in str(game.refusal("lay", "dog", "d3"))
    game.do("trade", "dog", seat=0).draws("key").do("trade", "boy", seat=0).draws("once")
    game.do("open", "once", "d4", seat=0)
    assert (game.turns, game.swaps) == (0, 0)
    assert {"dog", "boy"} <= set(game.bag)


def test_colour_and_edge(board):
    game = board("jail key end-sad", laid="d3:dog")
    assert game.spaces_for("jail") == {"e3"}
    wrong_colour = game.refusal("lay", "jail", "c3")
    assert str(wrong_colour) == "the jail card is yellow, and c3 is blue"
    assert "share an edge" in str(game.refusal("lay", "jail", "e4"))
    assert "share an edge" in str(game.refusal("lay", "key", "e2"))


def test_the_engine_asks_for_pictures_and_never_reads_words(board):
    game = board("dog end-sad")
    assert [card.name for card in game.pictures(game.action("lay", "dog", "d3"))] == ["dog"]
    with pytest.raises(ValueError, match="text"):
        TypeAdapter(Action).validate_python({"seat": 0, "kind": "lay", "text": "a dog ran because"})


def test_a_stuck_player_swaps_any_card(board):
    game = board("chasing end-sad once")
    assert {(m.kind, *m.cards) for m in game.moves} == {
        ("swap", "chasing"),
        ("swap", "end-sad"),
        ("swap", "once"),
    }
    assert "you swap one card" in str(game.refusal("discard", "once"))
    assert "you swap one card" in str(game.refusal("pass"))
    assert [m.cards for m in game.moves if game.is_risky(m)] == [("end-sad",)]


def test_shed_drops_a_spare_card_without_a_draw(board):
    refused = board("chasing end-sad once", options=["shed"]).refusal("discard", "end-sad")
    assert "only a spare" in str(refused)
    game = board("end-sad end-happy once", options=["shed"])
    assert {m.cards[0] for m in game.moves if m.kind == "discard"} == {"end-sad", "end-happy", "once"}
    assert (game.do("discard", "once").hands[0], game.to_act) == (("end-sad", "end-happy"), (1,))
    assert board("once", options=["shed"]).kinds == {"swap"}


def test_a_drawn_card_that_fits_must_be_laid(board):
    game = board("chasing once wild end-sad").do("swap", "once").draws("dog")
    assert {move.cards for move in game.moves} == {("dog",), ("dog", "chasing")}
    assert "must lay it" in str(game.refusal("swap", "chasing"))
    assert "must lay it" in str(game.refusal("wild", "wild", "a1"))
    assert game.do("lay", "dog", "d3").turns == 1
    assert board("once end-sad").do("swap", "once").draws("wild").kinds == {"wild"}


def test_a_drawn_card_that_does_not_fit_is_kept(board):
    game = board("once end-sad", laid="d3:dog").do("swap", "once").draws("key")
    assert (game.hands[0], game.to_act) == (("end-sad", "key"), (1,))


def test_the_discard_goes_in_after_the_draw(board):
    game = board("chasing end-sad").do("swap", "chasing")
    assert "chasing" not in game.draw().pool
    assert "chasing" in game.draws("lost").bag


def test_a_discarded_once_card_leaves_the_game(board):
    game = board("once end-sad", bag=BLUES + " lost hiding").do("swap", "once").draws("lost")
    assert (len(game.hands[0]), len(game.bag), game.gone) == (2, 9, ("once",))
    assert "only begins the story" in str(board("once end-sad").refusal("lay", "once", "d3"))


def test_nobody_swaps_by_choice_unless_only_a_wild_fits(board):
    game = board("dog wild end-sad")
    assert game.kinds == {"lay", "wild"}
    assert str(game.refusal("swap", "dog")) == "the dog card fits on d3, so you must lay a card"
    assert board("wild end-sad").kinds == {"wild", "swap"}


def test_the_first_accepted_ending_wins(board):
    game = board("end-sad").do("end", "end-sad")
    assert (game.to_act, game.outcome()) == ((JUDGE,), None)
    outcome = game.judged("match").outcome()
    assert (outcome.winners, outcome.scores, outcome.reason) == ((0,), (1, 0), "ending")
    assert str(game.refusal("pass", seat=1)) == "the game is over"


def test_three_tellings_and_then_play_passes_on(board):
    game = board("end-sad", "dog once")
    for verdict in ("mismatch", "unsure"):
        assert game.do("end", "end-sad").judged(verdict).kinds == {"end", "pass"}
    game.do("end", "end-sad").judged("mismatch")
    assert (game.to_act, game.hands[0]) == ((1,), ("end-sad",))
    game.do("lay", "dog", "d3").do("end", "end-sad").judged("mismatch")
    assert game.view(1).tellings == 1
    assert game.do("pass").to_act == (1,)


def test_boxed_in(board):
    game = board("cave once end-sad", laid=CORNERED)
    assert game.view(0).boxed_in
    assert "share an edge with any" in str(game.refusal("lay", "cave", "g6", link="d3"))
    for link in None, "a1":
        assert "which card beside" in str(game.refusal("lay", "cave", "e3", link=link))
    assert " is blue" in str(game.refusal("lay", "cave", "c3", link="d3"))
    assert [card.id for card in game.pictures(game.action("lay", "cave", "e3", link="d3"))] == ["cave", "dog"]
    assert [card.id for card in game.pictures(game.action("lay", "cave", "e4", link="d4"))] == ["cave"]
    assert game.do("lay", "cave", "e3", link="d3").view(1).open_spaces == ("e2", "f3", "e4")


def test_after_a_swap_the_next_player_has_the_same_freedom(board):
    game = board("once end-sad", "cave once", laid=CORNERED).do("swap", "once").draws("lost")
    assert "e3" in game.spaces_for("cave")


def test_lacking_the_colour_is_not_being_boxed_in_unless_easy(board):
    assert board("key end-sad", laid="d3:dog").kinds == {"swap"}
    assert board("key end-sad", laid="d3:dog", options=["easy"]).spaces_for("key") == {"c4"}
    assert board("key jail end-sad", laid="d3:dog", options=["easy"]).spaces_for("key") == set()


@pytest.mark.parametrize(("pinks", "kinds"), [(7, {"swap"}), (8, {"lay"})])
def test_a_space_whose_colour_is_used_up_is_no_space(board, pinks, kinds):
    spaces = ["d1", "b2", "d2", "b3", "f3", "g3", "a5", "d5"]
    laid = [f"{space}:{card}" for space, card in zip(spaces, PINKS.split(), strict=True)][:pinks]
    assert board("dog end-sad", laid=" ".join([*laid, "g6:cave", "g7:key"])).kinds == kinds


def test_an_action_needs_the_blue_card_just_laid(board):
    game = board("chasing lost jail boy end-sad", laid="d3:dog")
    assert "needs a blue card" in str(game.refusal("lay", "chasing", "e3"))
    assert "needs a blue card" in str(game.refusal("lay", "jail chasing", "e3 f3"))
    assert "must go beside" in str(game.refusal("lay", "boy chasing", "c3 e3"))
    assert "a turn lays one card" in str(game.refusal("lay", "boy chasing lost", "c3 c2 c4"))
    no_room = board("girl chasing end-sad", laid="b1:boy a2:key")
    assert {move.cards for move in no_room.moves} == {("girl",)}


def test_the_chain_goes_on_from_the_action(board):
    game = board("dog chasing end-sad")
    assert [card.id for card in game.pictures(game.action("lay", "dog chasing", "d3 e3"))] == [
        "dog",
        "chasing",
    ]
    game.do("lay", "dog chasing", "d3 e3")
    assert (set(game.view(1).open_spaces), game.turns) == ({"e2", "f3", "e4"}, 1)


def test_a_wild_goes_anywhere_and_tells_nothing(board):
    game = board("wild end-sad", "wild once")
    assert len(game.spaces_for("wild")) == 48
    assert "turn" in str(game.refusal("wild", "wild", "a1", seat=1))
    assert game.pictures(game.action("wild", "wild", "g7")) == ()
    game.do("wild", "wild", "g7")
    assert (set(game.view(1).open_spaces), game.to_act) == ({"f7", "g6"}, (1,))


def test_only_a_sole_end_card_ends_the_story(board):
    assert "when it is your last card" in str(board("dog end-sad").refusal("end", "end-sad"))
    assert "last to leave" in str(board("dog end-sad").refusal("lay", "dog end-sad", "d3 e3"))
    assert "only an End card can end" in str(board("dog").refusal("end", "dog"))
    assert board("end-sad end-happy").kinds == {"swap"}


@pytest.mark.parametrize("last", ["wild", "dog"])
def test_a_last_card_that_is_not_an_end_is_swapped(board, last):
    assert "last to leave" in str(board(last).refusal("wild" if last == "wild" else "lay", last, "d3"))
    assert board(last).do("swap", last).draws("end-sad").moves == (Action(0, "end", ("end-sad",)),)
    kept = board(last).do("swap", last).draws("boy")
    assert (kept.hands[0], kept.to_act) == (("boy",), (1,))


def test_a_blue_and_an_action_cannot_empty_a_hand(board):
    assert {move.cards for move in board("dog chasing").moves} == {("dog",)}
    game = board("dog chasing end-sad", "key once").do("lay", "dog chasing", "d3 e3").do("lay", "key", "e2")
    assert game.do("end", "end-sad").judged("match").outcome().winners == (0,)


def test_with_an_empty_bag_a_card_goes_in_and_none_comes_out(board):
    game = board("end-sad end-happy", "dog once", bag="")
    assert "the bag is empty" in str(game.refusal("swap", "end-sad"))
    game.do("discard", "end-happy").do("lay", "dog", "d3")
    assert (game.bag, game.kinds) == (("end-happy",), {"end"})
    assert board("dog", bag="").kinds == {"pass"}


def test_a_player_with_no_end_keeps_swapping(board):
    game = board("dog", "end-sad end-happy end-scary end-surprise").do("swap", "dog").draws("key")
    game.do("swap", "end-sad").draws("lost").do("swap", "key").draws("end-sad")
    assert (game.to_act, game.kinds) == ((0,), {"end"})


def test_the_game_stops_at_300_turns(board):
    game = board("dog once", "jail once", turns=298).do("lay", "dog", "d3")
    assert game.outcome() is None
    outcome = game.do("lay", "jail", "e3").outcome()
    assert (outcome.winners, outcome.scores, outcome.reason) == ((), (0, 0), "turn-limit")


def test_another_seat_may_begin(new):
    game = new("never-ending", 3, first=2).draws(with_once(BLUES), with_once(PINKS), GREENS)
    assert game.to_act == (2,)


def test_the_board(board):
    layout = standard_board()
    assert Counter(layout.colours.values()) == {"blue": 12, "yellow": 12, "green": 12, "pink": 12, None: 1}
    repeats = [
        s for s, near in layout.neighbours.items() if len({layout.colours[n] for n in near}) < len(near)
    ]
    assert (layout.centre, repeats) == ("d4", ["c2"])
    game = board("boy wild end-sad", laid="d3:dog")
    assert str(game.refusal("wild", "wild", "d4")) == "there is already a card on d4"
    assert "no space called" in str(game.refusal("lay", "boy", "h9"))


@pytest.mark.parametrize("players", [1, 7])
def test_two_to_six_players(players):
    with pytest.raises(SetupError, match="2 to 6 players"):
        new_setup("never-ending", players)


def test_the_example_on_the_sheet(board):
    game = board("jail once", "scientist casket-of-jewels once", "message-in-a-bottle once")
    game.state = replace(game.state, seat=1)
    for card, space in (
        ("scientist", "d3"),
        ("message-in-a-bottle", "d2"),
        ("jail", "c2"),
        ("casket-of-jewels", "b2"),
    ):
        game.do("lay", card, space)
    assert game.to_act == (2,)


def test_a_player_cannot_draw_or_judge_for_themselves(board):
    game = board("end-sad")
    assert "waiting for player 1" in str(game.refusal("draw", "dog", seat=CHANCE))
    assert "waiting for the judge" in str(
        game.do("end", "end-sad").refusal("verdict", seat=0, verdict="match")
    )
