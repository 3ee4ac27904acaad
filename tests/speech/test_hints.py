import pytest

from narrator.models.speech import Hints

HINTS = Hints("The lantern went out because", ("horse", "message in a bottle"), ("Rosie",))


@pytest.mark.parametrize(
    ("plain", "hinted", "mended"),
    [
        ("Rosy saw a house, and ran.", "Rosie saw a horse and rang", "Rosie saw a horse, and ran."),
        ("the land turn broke", "the lantern broke", "the lantern broke"),
        ("two houses", "two horses", "two horses"),
        ("rosy house", "Rosie horse", "Rosie horse"),
    ],
)
def test_a_hint_mends_a_word_that_is_like_it(plain, hinted, mended):
    assert HINTS.mend(plain, hinted) == mended


@pytest.mark.parametrize(
    ("plain", "hinted"),
    [
        ("she ran away", "Rosie, horse. She ran away"),
        ("she saw a cat", "she saw a horse"),
        ("that was a cabbage", "the lantern was a cabbage"),
        ("it was on top", "it was in top"),
        ("a house", "a house"),
        ("a house", ""),
        ("", "horse"),
    ],
)
def test_a_hint_adds_no_word_and_takes_none_away(plain, hinted):
    assert HINTS.mend(plain, hinted) == plain
