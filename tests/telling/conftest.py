import pytest

from narrator.telling.brief import Brief
from narrator.telling.plot import follow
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
    def make(*names, story=STORY, shape="open", level="middle"):
        return Brief(follow(story, lambda _: ""), tuple(cards[n] for n in names), shape, level)

    return make
