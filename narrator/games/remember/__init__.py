"""Remember the Story at the table. A computer retells the earlier pieces, and forgets as people do."""

from collections.abc import Sequence
from math import exp
from random import Random
from typing import ClassVar

from narrator.english import picture_spans, stock_clause
from narrator.games import Gameplay, Skill, StackedDeal, Turn
from narrator.safety import unsafe
from rules import Action, Card
from rules.games.remember import RememberView

# The length of story at which a retelling goes wrong half the time.
_SPAN: dict[Skill, float] = {"random": 2, "easy": 5.5, "normal": 9, "hard": 14}
_SAFE = 2
"""Nobody forgets a story this short."""
_IN_SIGHT = 1.6
"""How much longer a story can get when its cards lie side by side."""


class RememberDeal(StackedDeal):
    def _enough(self) -> bool:
        """Once the cards are told, forgetting decides the rest."""
        return bool(self.actions) and not self.untold


class Remember(Gameplay[RememberView]):
    deeds: ClassVar = {"tell": "added {cards}", "retell": "retold the story"}
    deal: ClassVar = RememberDeal

    def retell(self, view: RememberView, story: Sequence[Turn], skill: Skill | None, rng: Random) -> str:
        order = recall(view, skill, rng) if skill else range(len(story))
        return " ".join(_repeat(story[n].piece, story[n].pictures[0]) for n in order)

    def question(self, view: RememberView) -> str:
        if view.phase == "retell":
            return "Tell it from the beginning, with every picture in order."
        return (
            "Now add a piece about the new card." if view.length else "Tell the first piece about this card."
        )

    def _reason(self, view: RememberView, move: Action) -> str:
        retell = "Start from the very beginning, and think of each picture in turn."
        return retell if move.kind == "retell" else super()._reason(view, move)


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


def _repeat(piece: str, picture: Card) -> str:
    """A piece as a computer says it again: with its picture, and never with unsafe words."""
    mention = f"Then {stock_clause(picture)}."
    if unsafe(mention):
        mention = "Then came something else."
    if unsafe(piece):
        return mention
    sentence = piece[:1].upper() + piece[1:] + ("" if piece.rstrip("\"'”’)").endswith(tuple(".!?…")) else ".")
    return sentence if picture_spans(piece, [picture]) else f"{sentence} {mention}"


GAMEPLAY = Remember
