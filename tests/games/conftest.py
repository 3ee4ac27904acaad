from dataclasses import replace

import pytest

from rules import new_setup, start
from rules.protocol import without


@pytest.fixture
def position():
    """A board game with A to play. A hand is "dog key", and a chain is "d3:dog e3:chasing"."""

    def build(*hands, laid="", options=()):
        hands = tuple(tuple(hand.split()) for hand in hands)
        solo = len(hands) == 1
        state = start(new_setup("solo" if solo else "never-ending", len(hands), options=options))
        chain = (("d4", "once"), *(tuple(pair.split(":")) for pair in laid.split()))
        bag = without(state.bag, [*(card for _, card in chain[solo:]), *sum(hands, ())])
        return replace(state, phase="play", hands=hands, laid=chain, bag=bag, gone=state.gone[solo:])

    return build
