import pytest

from narrator.telling.brief import Brief
from narrator.telling.memory import remember
from rules import new_setup

STORY = ["Once upon a time", "there was a duck named Nora. She walked to the pond and saw"]


@pytest.fixture(scope="session")
def cards():
    return {card.name: card for card in new_setup("never-ending", 2).deck.cards}


@pytest.fixture
def story():
    return list(STORY)


@pytest.fixture
def brief(cards):
    def make(*names, story=STORY, shape="open", level="middle", mood=None, seed=0):
        return Brief(remember(story), tuple(cards[n] for n in names), shape, level, "gentle", seed, mood)

    return make
