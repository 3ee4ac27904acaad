"""Plain cases on the downloaded models, to catch heads that no longer suit them. No measure of accuracy."""

import os

import pytest

from narrator.judging import Judge
from narrator.models import open_model

pytestmark = pytest.mark.real_model


@pytest.fixture(scope="module")
def judge():
    return Judge(
        open_model(os.environ.get("NARRATOR_TEST_MODEL", "local:HuggingFaceTB/SmolLM2-135M-Instruct"))
    )


@pytest.mark.parametrize(
    ("text", "card", "wrong"),
    [
        ("Mum hugged us and we laughed all the way home.", "happy", "sad"),
        ("my kiten dide and i cryd all nite", "sad", "happy"),
        ("We laughed all day. Then a claw grabbed my neck and I screamed.", "scary", "happy"),
        ("To our amazement, the postman turned out to be a wizard!", "surprise", "sad"),
    ],
)
def test_a_clear_ending_matches_its_card_only(judge, text, card, wrong):
    found = judge.check_every_card(text)
    assert (found[card].verdict, found[wrong].verdict) == ("match", "mismatch")
    assert found[card].reason.split("“")[1].split("”")[0] in text


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("Suddenly Noor sat down and opened her book.", {"surprise": "mismatch"}),
        ("In the mirror, her reflection was still asleep.", {"scary": "match"}),
        (
            "She won the cup and cheered, but wept that Gran had not lived to see it.",
            {"happy": "match", "sad": "match"},
        ),
    ],
)
def test_the_event_counts_and_not_the_wording(judge, text, verdicts):
    found = judge.check_every_card(text, "Noor had practised all year for the chess final.")
    assert {card: found[card].verdict for card in verdicts} == verdicts


@pytest.mark.parametrize(
    "text", ["The spoon is in the drawer.", "When the weeping princess", "My tale has a gloomy conclusion."]
)
def test_what_is_no_ending_matches_nothing(judge, text):
    assert all(verdict.verdict != "match" for verdict in judge.check_every_card(text).values())
