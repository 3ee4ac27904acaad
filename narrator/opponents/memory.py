"""Forgetting as people do, for Remember the Story."""

from math import exp
from random import Random

from narrator.opponents.difficulty import Skill
from rules import RememberView

# The length of story at which a retelling goes wrong half the time.
_SPAN: dict[Skill, float] = {"random": 2, "easy": 5.5, "normal": 9, "hard": 14}
_SAFE = 2
"""Nobody forgets a story this short."""
_IN_SIGHT = 1.6
"""How much longer a story can get when its cards lie side by side."""


def recall(view: RememberView, difficulty: Skill, rng: Random) -> tuple[int, ...]:
    """The story's positions in the order recalled: all of them, or with one dropped or two swapped."""
    order = list(range(view.length))
    span = _SPAN[difficulty] * (_IN_SIGHT if view.story else 1)
    if view.length <= _SAFE or rng.random() > 1 / (1 + exp(7 * (1 - view.length / span))):
        return tuple(order)
    # People hold on to a story's beginning and its newest part, and lose the middle.
    at = rng.choices(order, [min(place, view.length - 1 - place) for place in order])[0]
    if rng.random() < 0.6:
        del order[at]
    else:
        order[at], order[at + 1] = order[at + 1], order[at]
    return tuple(order)
