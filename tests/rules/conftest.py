"""Positions are written as strings: a hand is "dog key", and a board is "d3:dog e3:chasing"."""

from dataclasses import replace

import pytest

from rules import CHANCE, JUDGE, Action, IllegalMove, Stack, new_setup, start, without


class Game:
    """A state that is played in place, to keep scenarios short."""

    def __init__(self, state):
        self.state = state

    def __getattr__(self, name):
        return getattr(self.state, name)

    def action(self, kind, cards="", spaces="", seat=None, **more):
        seat = self.state.to_act[0] if seat is None else seat
        return Action(seat, kind, tuple(cards.split()), tuple(spaces.split()), **more)

    def do(self, *args, **more):
        self.state = self.state.play(self.action(*args, **more))
        return self

    def draws(self, *draws):
        for cards in draws:
            self.do("draw", cards, seat=CHANCE)
        return self

    def judged(self, verdict):
        return self.do("verdict", seat=JUDGE, verdict=verdict)

    def refusal(self, *args, **more):
        with pytest.raises(IllegalMove) as refused:
            self.state.play(self.action(*args, **more))
        return refused.value

    def pictures(self, action):
        task = self.state.task(action)
        return task.pictures if task else ()

    def closes(self, action):
        return self.state.task(action).shape == "close"

    def story_pictures(self):
        return [self.deck.picture(card, self.invented) for card in self.story]

    @property
    def moves(self):
        return self.state.legal_moves(self.state.to_act[0])

    @property
    def kinds(self):
        return {move.kind for move in self.moves}

    def spaces_for(self, card):
        return {move.spaces[0] for move in self.moves if move.spaces and move.cards == (card,)}


def _hands(hands):
    return tuple(tuple(hand.split()) for hand in hands)


@pytest.fixture
def new():
    return lambda *args, **more: Game(start(new_setup(*args, **more)))


@pytest.fixture
def board():
    """A game in progress with A to play. The cards not named are in the bag, unless the bag is given."""

    def build(*hands, laid="", bag=None, options=(), game="never-ending", **more):
        hands = _hands(hands if len(hands) > 1 or game == "solo" else (*hands, "end-scary once"))
        state = start(new_setup(game, len(hands), options=options))
        chain = (("d4", "once"), *(tuple(pair.split(":")) for pair in laid.split()))
        placed = [card for _, card in chain[game == "solo" :]] + [card for hand in hands for card in hand]
        bag = without(state.bag, placed) if bag is None else tuple(bag.split())
        return Game(replace(state, phase="play", hands=hands, laid=chain, bag=bag, **more))

    return build


@pytest.fixture
def dealt():
    """Continue the Story with A to lead."""

    def build(*hands, options=()):
        hands = _hands(hands)
        state = start(new_setup("continue", len(hands), options=options))
        stack = Stack(without(state.deck.ids, (card for hand in hands for card in hand)), ())
        return Game(replace(state, phase="lead", hands=hands, stack=stack))

    return build


@pytest.fixture
def resumed():
    """A later game of a series, with this much of the stack left."""
    return lambda game, players, stack: Game(
        start(new_setup(game, players).model_copy(update={"stack": tuple(stack.split())}))
    )
