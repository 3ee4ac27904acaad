from collections import Counter

import pytest

from narrator.decks import build_deck, read_words
from narrator.errors import UserError
from narrator.models import open_model
from narrator.publish.printables import printable
from narrator.publish.worksheet import deal_worksheet
from narrator.table import Table, new_plan
from rules import GAMES, standard_board, standard_deck

BOARD, CARDS = standard_deck("board"), standard_deck("cards")


@pytest.mark.parametrize("size", ["large", "small"])
@pytest.mark.parametrize("deck", [BOARD, CARDS], ids=lambda deck: deck.family)
def test_every_copy_of_every_card_is_printed_with_its_shape(deck, size, parse):
    page = parse(printable(deck, ["cards"], size=size))
    assert Counter(page.texts("figcaption")) == {card.name: card.copies for card in deck.cards}
    assert len(page.all(".shape")) == len(deck.ids)
    assert not page.all(".space")


@pytest.mark.parametrize(("size", "sheets"), [("large", 4), ("small", 1)])
def test_the_pieces_make_up_the_whole_board(size, sheets, parse):
    page = parse(printable(BOARD, ["board"], size=size))
    printed = [(space.attributes["data-space"], space.classes[1]) for space in page.all(".space")]
    assert sorted(printed) == sorted(
        (name, colour or "purple") for name, colour in standard_board().colours.items()
    )
    assert len(page.all(".sheet")) == sheets


def test_each_sheet_of_cards_is_followed_by_its_backs(parse):
    sheets = parse(printable(BOARD, ["cards"], backs=True)).all(".sheet")
    assert [len(sheet.all(".card")) for sheet in sheets] == [20, 0, 20, 0, 8, 0]
    assert [len(sheet.all(".back")) for sheet in sheets] == [0, 20, 0, 20, 0, 8]


def test_a_whole_set_has_the_rules_of_its_own_games(parse):
    page = parse(printable(CARDS))
    assert page.texts("li") == [
        step for game in ("continue", "remember", "pizza") for step in GAMES[game].how_to_play
    ]
    assert not page.all(".space")


@pytest.mark.parametrize("part", ["board", "answer"])
def test_the_card_games_have_no_board(part):
    with pytest.raises(UserError, match="have a board"):
        printable(CARDS, [part])


@pytest.mark.parametrize("seed", range(12))
def test_the_answer_lays_the_whole_hand_by_the_rules_on_the_sheet(seed):
    board, sheet = standard_board(), deal_worksheet(BOARD, seed)
    assert len(set(sheet.hand)) == 8
    assert {card for _, card in sheet.path.values()} | {sheet.end} == set(sheet.hand)
    taken, before = [board.centre], None
    for space, (_, card) in sheet.path.items():
        beside = board.neighbours[taken[-1]]
        if set(beside) <= set(taken):
            beside = [near for laid in taken for near in board.neighbours[laid]]
        assert space in set(beside) - set(taken)
        assert (before.colour == "blue") if card.kind == "action" else (card.colour == board.colours[space])
        taken.append(space)
        before = card


@pytest.mark.parametrize("deck", [BOARD, CARDS], ids=lambda deck: deck.family)
def test_the_seed_decides_the_hand(deck, parse):
    def hand(seed):
        return parse(printable(deck, ["worksheet"], seed=seed)).texts("figcaption")

    assert hand(4) == hand(4) != hand(5)
    assert len(hand(4)) == (8 if deck is BOARD else 5)


def test_the_same_seed_deals_the_same_hand_on_the_screen():
    plan = new_plan("solo", people=["Ada"], options=["solvable"], seed=11)
    with Table.begin(plan, open_model("mock")) as table:
        assert set(table.view(0).game.hand) == {card.id for card in deal_worksheet(BOARD, 11).hand}


@pytest.mark.parametrize("game", ["solo", "continue"])
@pytest.mark.parametrize(
    "words", ["cat dog hen cave rope map tent boat", "ran swam flew went sang dug ate hid"]
)
def test_a_worksheet_deals_a_short_lists_own_words_and_none_twice(words, game):
    deck = build_deck(read_words(words.replace(" ", "\n").encode(), "words.txt"), game)
    for seed in range(8):
        names = [card.name for card in deal_worksheet(deck, seed).hand if card.is_picture]
        assert len(set(names) & set(words.split())) == (7 if game == "solo" else 5)


@pytest.mark.parametrize("deck", [BOARD, CARDS], ids=lambda deck: deck.family)
@pytest.mark.parametrize("mood", ["happy", "scary"])
def test_a_worksheet_takes_the_teachers_ending_and_opening(deck, mood, parse):
    page = parse(printable(deck, ["worksheet"], ending=mood, opening="The <b>door\ncreaked."))
    assert page.texts(".opening") == ["The <b>door creaked."]
    assert mood in page.texts(".ending")[0].lower()
    assert "Once upon a time" not in "".join(page.texts(".lines"))
    with pytest.raises(UserError, match="room for 500"):
        printable(deck, ["worksheet"], opening="on and on " * 60)


def test_pupils_do_not_get_the_answer(parse):
    assert not parse(printable(BOARD, ["worksheet"])).all(".laid")
    assert len(parse(printable(BOARD, ["answer"])).all(".laid")) == 7


def test_a_decks_words_stay_text(parse):
    markup = "</title><img src=x>"
    cards = tuple(card.model_copy(update={"name": markup}) for card in BOARD.cards)
    deck = BOARD.model_copy(update={"name": markup, "cards": cards})
    page = parse(printable(type(deck).model_validate(deck.model_dump()), ["cards", "worksheet", "answer"]))
    assert not page.all("img")
    assert set(page.texts("figcaption")) == {markup}
