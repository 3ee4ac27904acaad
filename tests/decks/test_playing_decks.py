"""From words to a deck that each game can be played with."""

import base64
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import rules
from benchmarks.self_play import self_play
from narrator import english
from narrator.decks import build_deck, load_deck, read_words
from narrator.errors import UserError
from rules import COLOURS, GAMES, Deck, Setup, new_setup, standard_deck

EXAMPLES = sorted((Path(__file__).parents[2] / "examples" / "decks").iterdir())
EIGHT = "king\nnewt\nbeach\nswamp\nrope\nsaddle\nladder\nbiscuit\n"
VERBS = "ran\nswam\nflew\ncaught\nthought\nwent\nbought\ndrank\n"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def deck_of(text, game="continue", name="words.txt"):
    return build_deck(read_words(text.encode(), name), game)


def by_name(deck):
    return {card.name: card for card in deck.cards}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    "source",
    [EIGHT, VERBS, VERBS + "believe\nsang\n", "".join(f"word{n}\n" for n in range(300)), *EXAMPLES],
    ids=["8", "8 verbs", "10 verbs", "300", *(path.name for path in EXAMPLES)],
)
def test_a_deck_plays_to_a_win_at_the_smallest_and_the_fullest_table(game, source):
    for players in {GAMES[game].min_players, GAMES[game].max_players}:
        deck = load_deck(source, game, players) if isinstance(source, Path) else deck_of(source, game)
        *_, (_, state) = self_play(new_setup(game, players, deck=deck), ["normal"] * players, Random(1))
        assert state.outcome().winners
        assert sorted(state.all_cards()) == sorted(deck.ids)


def test_colours_left_out_are_filled_in_evenly():
    cards = by_name(deck_of("rope,blue\nsaddle,blue\n" + EIGHT + "kite\ncup\nfork\nshoe\n"))
    assert Counter(card.colour for card in cards.values()) == {**dict.fromkeys(COLOURS, 3), None: 1}
    assert [cards[name].colour for name in ("rope", "king", "beach")] == ["blue", "blue", "yellow"]


def test_a_short_list_is_repeated_to_make_a_set_like_the_printed_one():
    deck = deck_of(EIGHT, "never-ending")
    assert (len(deck.ids), deck.colour_counts) == (48, dict.fromkeys(COLOURS, 8))
    assert [len(deck.of_kind(kind)) for kind in ("action", "end", "once", "wild")] == [5, 4, 5, 2]
    assert len(deck_of(EIGHT, "remember").ids) == 9


@pytest.mark.parametrize(
    ("game", "message"),
    [("solo", "Add 2 yellow cards and 2 green cards and 2 pink cards"), ("pizza", "Add 1 yellow card or")],
)
def test_a_deck_of_one_colour_is_refused_saying_what_to_add(game, message):
    blue = EIGHT.replace("\n", ",blue\n")
    with pytest.raises(UserError, match=message):
        deck_of(blue, game)
    assert deck_of(blue, "remember").colour_counts["blue"] == 8


@pytest.mark.parametrize(
    ("word", "phrase"),
    [
        ("lava", "some lava"),
        ("scissors", "some scissors"),
        ("bag of chips", ""),
        ("walrus", ""),
        ("uniform", "a uniform"),
        ("hourglass", "an hourglass"),
        ("London", "London"),
    ],
)
def test_how_a_story_first_mentions_a_word(word, phrase):
    assert by_name(deck_of(EIGHT + word))[word].phrase == phrase


def test_a_verb_is_told_as_something_being_done():
    verbs = ["dig", "sing", "dance", "carry", "run away", "flying", "trapped"]
    cards = by_name(deck_of(EIGHT + "Verbs:\n" + "\n".join(verbs), "solo"))
    phrases = ["digging", "singing", "dancing", "carrying", "running away", "flying", "trapping"]
    assert [(cards[verb].kind, english.phrase(cards[verb])) for verb in verbs] == [
        ("action", p) for p in phrases
    ]


@pytest.mark.parametrize(
    ("word", "part", "mention", "clause"),
    [
        ("lantern", "noun", "the lantern", "they saw a lantern"),
        ("freedom", "noun", "“freedom”", "they thought about freedom"),
        ("interest", "noun", "the interest", "they saw an interest"),
        ("believe", "verb", "“believe”", "they tried to believe"),
        ("run", "verb", "“run”", "they tried to run"),
        ("swam", "verb", "“swam”", "they swam"),
        ("eaten", "verb", "“eaten”", "they kept eating"),
        ("brave", "adjective", "“brave”", "it all seemed brave"),
        ("reluctantly", "adverb", "“reluctantly”", "they went on reluctantly"),
        ("although", "adverb", "“although”", "they said “although”"),
    ],
)
@pytest.mark.parametrize("game", ["solo", "pizza"])
def test_a_word_with_no_label_is_spoken_of_as_what_it_is(game, word, part, mention, clause):
    card = by_name(deck_of(f"{EIGHT}gloomy\nsing\n{word}", game))[word]
    assert (card.part_of_speech, english.mention(card), english.stock_clause(card)) == (part, mention, clause)
    assert english.is_named(card, clause)


def test_the_list_and_the_meaning_settle_a_word_that_could_be_either():
    assert by_name(deck_of(EIGHT + "watch"))["watch"].part_of_speech == "noun"
    assert by_name(deck_of(EIGHT + "watch - to look at"))["watch"].part_of_speech == "verb"
    assert (
        by_name(deck_of("sing\ndig\neat\nbring\nwrite\nclimb\nshout\nwatch"))["watch"].part_of_speech
        == "verb"
    )


def test_a_deck_saved_as_version_1_opens():
    sample = Path(__file__).with_name("samples") / "deck-1.json"
    saved = Deck.model_validate_json(sample.read_bytes())
    assert (saved.version, saved["island"].other_names) == (1, ("isle",))
    assert english.mention(saved["believe"]) == "“believe”"
    assert set(by_name(load_deck(sample, "continue"))) == set(by_name(saved))


def test_words_never_take_the_place_of_special_cards():
    deck = deck_of(EIGHT + "once\nwild\n猫\n犬\n", "never-ending")
    assert (deck["once"].kind, deck["wild"].kind) == ("once", "wild")
    assert {"once", "wild", "猫", "犬"} <= {card.name for card in deck.cards if card.colour}


@pytest.mark.parametrize(("file", "game"), [("never-ending", "solo"), ("storytelling-cards", "pizza")])
def test_a_copy_of_a_built_in_deck_is_a_deck(file, game):
    deck = load_deck(Path(rules.__file__).parent / "data" / f"{file}.toml", game)
    built_in = standard_deck(GAMES[game].family)
    assert {(c.name, c.colour, c.copies) for c in deck.cards} == {
        (c.name, c.colour, c.copies) for c in built_in.cards
    }


def with_image(folder, image):
    (folder / "deck.csv").write_text(f"word,image\nsled,{image}\n{EIGHT}", encoding="utf-8")
    return load_deck(folder / "deck.csv", "continue")


def test_a_setup_carries_its_images(tmp_path):
    (tmp_path / "sled.png").write_bytes(PNG)
    saved = new_setup("continue", deck=with_image(tmp_path, "sled.png")).model_dump_json()
    image = Setup.model_validate_json(saved).deck["sled"].image
    assert image == "data:image/png;base64," + base64.b64encode(PNG).decode()


@pytest.mark.parametrize(
    ("image", "content", "message"),
    [
        ("sled.png", None, "was not found"),
        ("../sled.png", PNG, "outside the deck's folder"),
        ("sled.png", b"words", "not a PNG"),
        ("sled.png", PNG + bytes(2_000_000), "over 2 MB"),
        ("sled.svg", b"<svg><script>1</script></svg>", "holds a script"),
    ],
    ids=["missing", "outside", "text", "big", "script"],
)
def test_an_image_that_cannot_be_used_is_named(tmp_path, image, content, message):
    folder = tmp_path / "deck"
    folder.mkdir()
    if content:
        (folder / image).write_bytes(content)
    with pytest.raises(UserError, match=f"row 2: the image .*{message}"):
        with_image(folder, image)


def test_a_missing_file_or_a_folder(tmp_path):
    with pytest.raises(UserError, match="There is no file"):
        load_deck(tmp_path / "gone.txt", "solo")
    with pytest.raises(UserError, match="not a file"):
        load_deck(tmp_path, "solo")
