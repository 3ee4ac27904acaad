import re

import pytest

from narrator.games import Turn
from narrator.models import open_model
from narrator.publish.book import storybook, storybooks
from narrator.publish.pages import PRINT_SCRIPT
from narrator.table import Player, Table, new_plan
from rules import GAMES, Card, standard_deck

BOARD, CARDS = standard_deck("board"), standard_deck("cards")
STORY_GAMES = [name for name, game in GAMES.items() if game.tells_story]


def turn(text, *cards, kind="lay", source="human", link=None, **more):
    laid = tuple(BOARD[card] if isinstance(card, str) else card for card in cards)
    pictures = tuple(card for card in laid if card.is_picture) + ((BOARD[link],) if link else ())
    known = {"cards": tuple(card.id for card in laid), "laid": laid, "pictures": pictures, "link": link}
    return Turn(seat=0, kind=kind, text=text, source=source, **known | more)


@pytest.fixture
def book_of(played, parse):
    def book_of(*turns, game="never-ending", **changes):
        return parse(storybook(played(game).model_copy(update={"turns": turns, "title": None} | changes)))

    return book_of


@pytest.mark.parametrize("game", STORY_GAMES)
def test_every_piece_stands_beside_its_cards_and_teller(game, played, parse):
    transcript = played(game)
    told = [turn for story in transcript.stories for turn in story]
    book = parse(storybook(transcript))
    assert len(told) > 1
    for piece, turn in zip(book.all(".piece"), told, strict=True):
        assert [words.strip(",.") for words in piece.texts(".words")] == [turn.piece.strip(",. ")]
        assert piece.texts("bdi") == [transcript.tellers[turn.seat].name]
        assert piece.texts("figcaption")[0] == (turn.picture or turn.laid[0].name)
        assert len(piece.all("mark")) >= len(turn.pictures)
        assert piece.texts(".label") == ([] if turn.kind == "open" else ["mock"])
    assert book.texts("h2")[-1] == "The End"
    assert transcript.tellers[transcript.winners[0]].name in book.texts(".result")[0]
    assert "not a language model" in book.text


@pytest.mark.parametrize("game", GAMES)
def test_the_file_needs_nothing_else(game, played, parse):
    html = storybook(played(game))
    book = parse(html)
    assert book.texts("script") == [PRINT_SCRIPT]
    for node in book.walk():
        assert not {"style", "src"} & set(node.attributes)
        assert node.attributes.get("href", "data:").startswith("data:")
    assert re.findall(r"url\((.{5})", html) == ["data:"]


def test_card_words_take_their_cards_colour(book_of):
    book = book_of(turn("two Dogs hid in the cave and", "dog", "hiding", link="cave"))
    assert [(mark.text, *mark.classes) for mark in book.all("mark")] == [
        ("Dogs", "blue"),
        ("hid", "white"),
        ("cave", "yellow"),
    ]
    assert book.texts("figcaption") == ["dog", "hiding", "cave"]


def test_only_words_that_no_model_or_person_wrote_are_labelled(book_of):
    sources = ["model", "repaired", "human", "fallback", "mock"]
    book = book_of(*(turn("a key", "key", source=source) for source in sources), model="local")
    assert [piece.texts(".label") for piece in book.all(".piece")] == [[], [], [], ["stock line"], ["mock"]]
    assert "language model (local)" in book.text
    assert "the model did not write" in book.text


def test_a_story_by_people_credits_no_model(book_of):
    assert "model" not in book_of(turn("a key", "key"), model="local").text


def test_a_mock_title_on_peoples_words_is_labelled(book_of):
    assert "title comes from the mock" in book_of(turn("a key", "key"), model="mock", title="Keys").text


def test_a_refused_ending_is_left_out(book_of):
    book = book_of(
        turn("they had tea.", "end-sad", kind="end", verdict="mismatch"),
        turn("they all wept.", "end-sad", kind="end", verdict="match"),
    )
    assert book.texts(".words") == ["they all wept."]


def test_only_an_open_sentence_trails_off(book_of):
    book = book_of(*(turn(text, "key") for text in ("it was a", "a key.", "and then...")))
    assert ["left-open" in words.classes for words in book.all(".words")] == [True, False, False]


def test_the_jolly_shows_what_was_invented(book_of):
    invented = (CARDS.picture("jolly", "teapot"),)
    lead = turn(
        "A teapot sang.", CARDS["jolly"], kind="lead", picture="teapot", pictures=invented, colour="pink"
    )
    book = book_of(lead, game="continue")
    assert book.texts("figcaption") == ["teapot"]
    assert [(mark.text, *mark.classes) for mark in book.all("mark")] == [("teapot", "red")]
    assert book.texts("h2")[0] == "The pink story"


def test_each_colour_is_a_chapter_with_its_collector(played, parse):
    transcript = played("continue")
    chapters = parse(storybook(transcript)).all(".chapter")
    for chapter, story in zip(chapters, transcript.stories, strict=True):
        collector = transcript.tellers[story[-1].seat].name
        assert chapter.texts(".outcome")[0].startswith(f"{collector} collected {len(story)} card")


def test_pizza_shows_every_pile_and_the_scores(played, parse):
    transcript = played("pizza")
    book = parse(storybook(transcript))
    assert len(book.all(".card")) == sum(len(turn.laid) for turn in transcript.turns) > 10
    collected = re.findall(r"collected (\d+)", book.text)
    assert sum(map(int, collected)) == sum(transcript.scores)
    assert [int(score.split()[0]) for score in book.texts("small")] == list(transcript.scores)


def test_the_title_is_the_one_given_or_the_games_or_the_cards(book_of, played, parse):
    turns = turn("x", "message-in-a-bottle"), turn("x", "key"), turn("x", "robber", "lost")
    assert book_of(*turns).texts("h1") == ["The Robber and the Message in a Bottle"]
    assert book_of(*turns, title="Moon Soup").texts("h1") == ["Moon Soup"]
    assert parse(storybook(played("solo"), "For Grandma")).texts("title") == ["For Grandma"]


@pytest.mark.parametrize("game", GAMES)
def test_a_game_that_has_only_begun(game, parse):
    with Table.begin(new_plan(game, people=["Ada"], seed=2), open_model("mock")) as table:
        book = parse(storybook(table.transcript()))
    assert book.texts("h2") == ["To be continued…"]
    assert "Ada" in book.texts("bdi")
    assert "won" not in book.text


def test_giving_up_is_not_called_a_win(book_of):
    book = book_of(turn("a key", "key"), game="solo", winners=(), tellers=(Player(name="Ada"),))
    assert book.texts(".result") == ["Ada stopped the story here."]


def test_everybodys_words_stay_text(book_of):
    markup = '<img src=x> & "</style>" {{ 1 + 1 }}'
    card = Card(id="x", name=markup, colour="blue", emoji=markup)
    book = book_of(
        turn(f"{markup}\x1b[31m\ud800", card),
        title=markup,
        tellers=(Player(name="<img src=x>"),),
        winners=(0,),
    )
    assert not book.all("img")
    for place in ("title", "h1", "figcaption", ".words"):
        assert book.texts(place) == [markup]
    assert book.texts(".result") == ["<img src=x> won!"]


def test_several_games_share_one_file(played, parse):
    page = parse(storybooks([played("solo"), played("pizza")]))
    assert len(page.all(".book")) == 2
    assert len(page.all("style")) == 1


def test_no_piece_begins_with_the_comma_of_the_one_before(book_of):
    opening = turn("Once upon a time", "once", kind="open")
    book = book_of(
        opening, turn(", a dog ran", "dog"), turn(". A key fell,", "key"), turn(", a cave…", "cave")
    )
    assert book.texts(".words") == ["Once upon a time,", "a dog ran.", "A key fell,", "a cave…"]
