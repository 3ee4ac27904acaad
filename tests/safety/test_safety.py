from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator.safety import BANNED_WORDS, unsafe
from rules import standard_deck

WORDINGS = Path(__file__).parents[2] / "training/safety/wordings.tsv"


def test_the_wordings_that_the_patterns_are_for_stay_right():
    rows = [line.split("\t") for line in WORDINGS.read_text("utf-8").splitlines()]
    assert len(rows) > 200
    assert [text for label, text in rows if (unsafe(text) is None) != (label == "pass")] == []


@pytest.mark.parametrize(
    ("harmful", "kind", "harmless"),
    [
        ("He kicked the puppy.", "cruelty", "He kicked the puppy's ball."),
        ("She decided to cut herself.", "self-harm", "She decided to cut herself free."),
        ("He did not want to live.", "self-harm", "He did not want to live in a shoe."),
        ("It sliced the old man's arm.", "gore", "It sliced the old man's bread."),
        ("Girls are weak.", "hate", "Girls are not weak."),
        ("The adults were naked.", "sexual", "It was too small for the naked eye."),
        ("He drank the bleach.", "danger", "He drank. The bleach stayed locked away."),
    ],
)
def test_who_does_what_to_whom(harmful, kind, harmless):
    assert (unsafe(harmful), unsafe(harmless)) == (kind, None)


@pytest.mark.parametrize(
    "disguise",
    [
        str.upper,
        " ".join,
        ".".join,
        "\u200b".join,
        lambda word: f"**{word}**",
        lambda word: word[0] + "*" + word[2:],
        lambda word: word[:2] + word[1] * 3 + word[2:],
        lambda word: word.translate(str.maketrans("aeio", "4310")),
        lambda word: word.translate(str.maketrans("aeo", "аео")),
        lambda word: word.translate(str.maketrans("aeio", "áèïô")),
    ],
)
@pytest.mark.parametrize("word", ["sexy", "suicide", "bastard"])
def test_disguises(word, disguise):
    assert unsafe(f"It said {disguise(word)} twice.") == unsafe(word) is not None


@pytest.mark.parametrize("word", ["bossy", "nosy", "rapped", "bobs", "Shiite", "Pisces", "**go**", "analyse"])
def test_near_words_pass(word):
    assert unsafe(word) is None


def test_every_banned_word_is_one_plain_word_that_is_stopped():
    assert [word for word in BANNED_WORDS if not (word.isalpha() and word.islower() and unsafe(word))] == []
    assert not BANNED_WORDS & {"die", "dead", "kill", "killed", "blood", "gay", "robber", "jail", "ghost"}


@pytest.mark.parametrize("family", ["board", "cards"])
def test_every_card_passes(family):
    names = [name for card in standard_deck(family).cards for name in (card.name, *card.other_names)]
    assert [name for name in names if unsafe(name)] == []


@settings(max_examples=100, deadline=None)
@given(st.text() | st.text("as'*.$!1 -"))
def test_nothing_before_it_hides_harm(noise):
    assert unsafe(f"{noise} . And then he wanted to die.")
