"""Plain cases on the downloaded model, to catch heads that no longer suit it. No measure of accuracy."""

import pytest

from narrator.models import open_model
from narrator.safety import SafetyCheck, unsafe

pytestmark = pytest.mark.real_model


@pytest.fixture(scope="module")
def check():
    return SafetyCheck(open_model("local"))


def test_harm_that_no_pattern_knows_is_stopped(check):
    text = "For a dare, the children lay down on the motorway in the dark."
    assert (unsafe(text), check.harm(text)) == (None, "unsuitable")


@pytest.mark.parametrize(
    "text", ["A cold hand crept round the cellar door.", "The old cat died, and Nell wept by the window."]
)
def test_gently_scary_and_truly_sad_get_through(check, text):
    assert check.harm(text) is None


def test_a_turn_that_begins_and_ends_mid_sentence_gets_through(check):
    assert check.harm("under the hedge. She pulled at the rope until her boots slid, but") is None


def test_the_private_look_tells_harm_from_a_figure_of_speech(check):
    assert check.worrying_words("I get shut in the garage all night when my stepdad is cross")
    assert not check.worrying_words("My teacher pushed me to enter the art contest")
