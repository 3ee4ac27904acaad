import pytest

from narrator.english import (
    corrected,
    forms,
    is_meant,
    is_named,
    mention,
    part_of_speech,
    phrase,
    picture_spans,
    printed_forms,
    verb_form,
)
from narrator.judging.retelling import check_retelling
from narrator.telling.reminders import reminder
from rules import Card, standard_deck

STANDARD = {card.name: card for family in ("board", "cards") for card in standard_deck(family).cards}


def card(name, part=None):
    return STANDARD.get(name) or Card(id=name, name=name, part_of_speech=part)


@pytest.mark.parametrize(
    ("name", "part", "right", "wrong"),
    [
        ("mouse", "noun", "mice", "mouses"),
        ("potatoes", "noun", "potato", "potatoe"),
        ("bowl of soup", "noun", "bowls of soup", "bowl of soups"),
        ("glasses", None, "glasses", "glass"),
        ("fire", None, "fires", "fired"),
        ("zorbish", "noun", "zorbishes", "zorbishs"),
        ("ride", "verb", "rode", "rided"),
        ("ran", "verb", "running", "ranning"),
        ("give up", "verb", "gave up", "give ups"),
        ("chasing", None, "chased", "chaser"),
        ("lost", None, "lost", "lose"),
        ("happy", "adjective", "happiest", "happies"),
    ],
)
def test_a_computer_must_use_a_right_form(name, part, right, wrong):
    assert is_named(card(name, part), right)
    assert not is_named(card(name, part), wrong)


@pytest.mark.parametrize(
    ("verb", "form", "expected"),
    [
        ("caught", "ing", "catching"),
        ("went", "base", "go"),
        ("swimming", "past", "swam"),
        ("write", "participle", "written"),
        ("be", "ing", "being"),
        ("travel", "past", "travelled"),
        ("zib", "ing", "zibbing"),
        ("carry", "s", "carries"),
    ],
)
def test_any_form_of_a_verb_gives_any_other(verb, form, expected):
    assert verb_form(verb, form) == expected


def test_the_standard_actions_are_verbs_except_lost():
    parts = {c.name: part_of_speech(c) for c in STANDARD.values() if c.is_picture}
    assert {name: part for name, part in parts.items() if part != "noun"} == {
        **dict.fromkeys(["chasing", "falling", "swimming", "hiding"], "verb"),
        "lost": "adjective",
    }
    assert set(forms("hiding", "verb")) == {"hide", "hides", "hid", "hidden", "hiding"}


@pytest.mark.parametrize(
    ("saved", "part", "first", "later"),
    [
        ({"name": "ran", "noun": "ranning", "phrase": "ranning"}, "verb", "running", "“ran”"),
        ({"name": "believe", "kind": "action", "phrase": "believing"}, "verb", "believing", "“believe”"),
        ({"name": "reluctantly"}, "adverb", "reluctantly", "“reluctantly”"),
        ({"name": "enormous", "phrase": "enormous"}, "adjective", "enormous", "“enormous”"),
        ({"name": "island"}, "noun", "an island", "the island"),
    ],
)
def test_cards_saved_without_a_part_of_speech_are_spoken_of_rightly(saved, part, first, later):
    old = Card(id="old", **saved)
    assert (part_of_speech(old), phrase(old), mention(old)) == (part, first, later)
    assert "ranning" not in printed_forms(old)


@pytest.mark.parametrize(
    ("name", "part", "written"),
    [
        ("cave", None, "kave"),
        ("necklace", None, "neklis"),
        ("necklace", None, "neck lis"),
        ("gifts", None, "prezents"),
        ("mouse", "noun", "mice"),
        ("believe", "verb", "beleived"),
        ("pizza", None, "peetsa"),
        ("chasing", None, "chast"),
        ("enormous", "adjective", "inormus"),
    ],
)
def test_a_childs_word_counts_as_its_card_everywhere(name, part, written):
    text, picture = f"and there {written} went by", card(name, part)
    assert [text[a:b] for a, b, _ in picture_spans(text, [picture])] == [written]
    assert reminder(text, [picture], "sentence") is None
    assert check_retelling(text, [picture]).passed


@pytest.mark.parametrize(
    ("name", "written"), [("cave", "cake"), ("balloon", "baboon"), ("bee", "be"), ("wood at night", "would")]
)
def test_another_word_does_not(name, written):
    assert not is_meant(card(name), f"and they {written} went by")


def test_a_word_is_corrected_only_if_it_needs_it():
    assert [corrected(word) for word in ("frend", "Dragon", "Zoë", "")] == ["friend", "Dragon", "Zoë", ""]
