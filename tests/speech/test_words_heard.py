import pytest

from narrator.errors import UserError
from narrator.hearing import Hints, chosen, hear, story_hints
from narrator.models import open_model
from narrator.models.speech import MockSpeechModel, open_speech_model


@pytest.mark.parametrize(
    ("heard", "shown"),
    [
        ("The shit sailed away.", "The sailed away."),
        ("Fuck, said the duck.", "said the duck."),
        ("He rode his ass to the bitch.", "He rode his to the."),
        ("Dick's cock crowed", "crowed"),
        ("Shit!", ""),
        ("I want to kill myself.", ""),
        ("Hello, the peacock passed a shell and some butter.",) * 2,
    ],
)
def test_no_rude_word_is_shown(saved, heard, shown):
    assert hear(MockSpeechModel([heard]), saved()).text == shown


def test_a_word_on_her_own_card_is_not_rude(saved):
    hints = Hints(cards=("pussy cat",))
    assert hear(MockSpeechModel(["a pussy cat"]), saved(), hints).text == "a pussy cat"


@pytest.mark.parametrize(
    ("said", "choice"),
    [
        ("It's a mouse.", "mouse"),
        ("House!", "house"),
        ("houses", "house"),
        ("a light house", "lighthouse"),
        ("Lighthouse", "lighthouse"),
        ("The mouse. No, the house.", None),
        ("banana", None),
        ("", None),
    ],
)
def test_naming_a_card(said, choice):
    assert chosen(said, ["mouse", "house", "lighthouse"]) == choice


def test_hints_hold_the_storys_names():
    hints = story_hints("and so", ["key"], "Once a dog called Pip met Rosie. Then I ran to Pip, and so")
    assert hints == Hints("and so", ("key",), ("Pip", "Rosie"))


def test_the_mock_listens_only_beside_the_mock_or_when_asked(monkeypatch):
    assert open_speech_model(open_model("mock")).source == "mock"
    real = open_speech_model(open_model("ollama:any"))
    assert (real.source, real.downloads()[0].size // 10**6) == ("model", 969)
    monkeypatch.setenv("NARRATOR_SPEECH", "local")
    assert open_speech_model(open_model("mock")).source == "model"
    monkeypatch.setenv("NARRATOR_SPEECH", "loud")
    with pytest.raises(UserError, match="local or mock"):
        open_speech_model(open_model("mock"))
