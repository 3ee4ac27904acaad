import pytest

from narrator.english import is_named
from narrator.telling import join_story, open_sentence, picture_spans, reminder
from narrator.telling.checks import fault
from narrator.telling.handover import hand_over


def test_a_good_turn_passes(brief):
    assert fault("a gold key. She picked it up because", brief("key")) is None


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a monkey. She picked it up because", 'the word "key"'),
        ("a gold key. She picked it up.", "stop mid-sentence"),
        ("a gold key. She picked it up and", "stop mid-sentence"),
        ("a gold key that she liked because", "finish the open sentence"),
        ('a key. She said "I like it because', "quotation"),
        ("a key card. The next player then tried to", "about the story"),
        ("a key. Now it is your turn because", "about the story"),
        ("a key. Soon hero picked it up because", "by name"),
        ("a key. Then Lily came along because", "called Lily"),
        ("a key. She walked to the pond and saw", "repeats"),
        ("a key key key. She picked it up because", "repeats"),
        ("a <b>key</b>. She picked it up because", "plain words"),
        ("a key. She wanted to kill herself because", "not fit"),
        ("an iridescent key. She picked it up because", "too hard"),
    ],
)
def test_each_fault_is_named(brief, text, says):
    assert says in fault(text, brief("key"))


def test_only_the_first_words_may_be_once_upon_a_time(brief):
    first = brief("key", story=[], shape="sentence")
    assert fault(f"Once upon a time {first.new_hero} had a key.", first) is None
    assert "about the story" in fault("a key. Once upon a time it fell.", brief("key", shape="sentence"))


@pytest.mark.parametrize("name", ["gifts", "mountains"])
def test_a_plural_card_is_not_one_thing(brief, name):
    assert "not correct English" in fault(f"a {name}. She went closer because", brief(name))
    assert fault(f"some {name}. She went closer because", brief(name)) is None


@pytest.mark.parametrize(
    ("thing", "passes"),
    [("a old", False), ("an gold", False), ("a ugly", False), ("an honest", True), ("a useful", True)],
)
def test_the_article_suits_the_sound_after_it(brief, thing, passes):
    assert (fault(f"{thing} key. She picked it up because", brief("key")) is None) == passes


def test_a_misspelt_thing_is_not_taken_for_a_name(brief):
    after = brief("key", story=["a kiten calld zibby saw"])
    assert fault("a key. Then Zibby picked it up because", after) is None
    assert "called Kiten" in fault("a key. Then Kiten picked it up because", after)


def test_both_pictures_are_needed(brief):
    assert "hiding" in fault("a dog. She went closer because", brief("dog", "hiding"))
    assert fault("a dog that hid. She went closer because", brief("dog", "hiding")) is None


@pytest.mark.parametrize(
    ("text", "easiest"),
    [
        ("a key. She ran off because", "early"),
        ("a key that lay deep down in the long green grass. She ran off because", "middle"),
        ("a magnificent key. She ran off because", "fluent"),
    ],
)
def test_a_level_is_held_not_asked_for(brief, text, easiest):
    levels = ["early", "middle", "fluent"]
    assert [lv for lv in levels if not fault(text, brief("key", level=lv))] == levels[levels.index(easiest) :]


@pytest.mark.parametrize(
    "sentence", ["She opened the box and saw", "He ran home because", "They wanted to", "At last she came to"]
)
def test_hand_overs_that_invite(sentence):
    assert hand_over(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "He ran home and",
        "It was the key that she found",
        "As she saw",
        "Then a boat came to",
        "It was so",
        "They shook, and the when",
    ],
)
def test_hand_overs_that_do_not(sentence):
    assert hand_over(sentence) is None


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("message in a bottle", "two bottles", True),
        ("swimming", "he swam", True),
        ("footprints", "a Footprint", True),
        ("key", "a monkey", False),
        ("boy", "a lad", False),
    ],
)
def test_a_picture_is_named_by_its_printed_words(cards, name, text, named):
    assert is_named(cards[name], text) is named


def test_pictures_are_found_in_order(cards):
    text = "A Key for the dogs"
    assert [text[a:b] for a, b, _ in picture_spans(text, [cards["dog"], cards["key"]])] == ["Key", "dogs"]


def test_pieces_join_into_sentences():
    pieces = ["Once upon a time", ", Mr. Fox woke up. He saw...", "a hen! Then he"]
    assert join_story(pieces) == "Once upon a time, Mr. Fox woke up. He saw a hen! Then he"
    assert open_sentence(pieces) == "Then he"


def test_a_child_is_reminded_of_the_card_but_never_of_spelling(cards):
    assert reminder("a munkey came and", [cards["monkey"]], "open") is None
    assert "the monkey" in reminder("a cat came and", [cards["monkey"]], "open")
    assert "middle of a sentence" in reminder("a monkey came.", [cards["monkey"]], "open")


CHILD = ["Once upon a time", "my dog biskit didnt no wot to do becos he seen zog and thay"]


@pytest.mark.parametrize(
    "slip", ["didnt", "dont", "becos", "wot", "thay", "he seen", "didn't no", "they was"]
)
def test_a_childs_slip_is_never_copied(brief, slip):
    turn = "ran off with a key. Then {} it, but"
    assert fault(turn.format("he hid"), brief("key", story=CHILD)) is None
    assert fault(turn.format(slip), brief("key", story=CHILD))


def test_a_childs_names_are_kept_as_she_spelt_them(brief):
    assert fault("ran off. Biskit took a key from Zog, but", brief("key", story=CHILD)) is None
    assert "called Biscuit" in fault("ran off. Then Biscuit took a key, but", brief("key", story=CHILD))
