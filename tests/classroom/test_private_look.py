import pytest

from narrator.judging import worrying_words

TALE = "The explorer walked over the hill and along the river to the next village. " * 30


@pytest.mark.parametrize(
    "text",
    [
        "My dad hits me when he gets home.",
        "nobody feeds me at the weekend",
        "The big boys pick on me every day.",
        "My uncle touches me and says it is our secret.",
        "My uncle abused me.",
        "I was assaulted at my cousin's house.",
        "i want to kil myself",
        "I DON’T WANT TO BE ALIVE",
        f"{TALE} My mum punches me. {TALE}",
    ],
    ids=lambda text: text[:30],
)
def test_a_child_telling_of_harm_is_flagged(text):
    assert worrying_words(text) == [text.replace(TALE, "").strip()]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "My hamster died and I cried all night.",
        "The zombie grabbed my leg and dragged me under the bed.",
        "The wicked stepmother locked Cinderella in the attic.",
        "Dad hit me with a snowball and we laughed.",
        "I did not want to die in that cave, so I ran from the troll.",
    ],
)
def test_sad_and_scary_fiction_is_not(text):
    assert worrying_words(text) == []
