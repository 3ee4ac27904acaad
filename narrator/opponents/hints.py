"""A good move for a person, and why."""

from dataclasses import dataclass
from random import Random

from narrator.opponents.solver import Solver
from narrator.opponents.strategy import choose
from rules import Action, ContinueView, NeverEndingView, Setup, View

_BY_KIND = {
    "open": "Every story begins this way.",
    "end": "This is your last card, so give the story its ending.",
    "wild": "A wild fits anywhere, and leaves you one card fewer.",
    "pass": "Keep your card for now.",
    "retell": "Start from the very beginning, and think of each picture in turn.",
    "tell": "Put this picture into the story.",
    "call": "Call out the picture.",
    "slap": "Your card matches. Slap it down and name it!",
    "hold": "Your card is another colour, so wait for the next call.",
}


@dataclass(frozen=True)
class Hint:
    action: Action
    reason: str


def hint(setup: Setup, view: View) -> Hint:
    """The same view always gets the same hint."""
    move = view.moves[0] if view.game == "pizza" else choose(setup, view, "hard", Random(0))
    if isinstance(view, ContinueView):
        return Hint(move, _continue_reason(setup, view, move))
    if isinstance(view, NeverEndingView) and move.kind not in _BY_KIND:
        return Hint(move, _board_reason(setup, view, move))
    return Hint(move, _BY_KIND[move.kind])


def _continue_reason(setup: Setup, view: ContinueView, move: Action) -> str:
    if move.kind == "pass":
        return "Save the jolly: it may take a bigger pile later."
    if move.kind == "lead":
        return "Beginning with this colour gives you the best chance of collecting cards."
    if view.phase == "last-call":
        return "The jolly takes the whole pile now."
    return (
        "The jolly can be any colour."
        if setup.deck[move.cards[0]].kind == "jolly"
        else "It is this story's colour."
    )


def _board_reason(setup: Setup, view: NeverEndingView, move: Action) -> str:
    if move.kind == "lay":
        if view.game == "solo":
            if Solver(setup).left_over_after(view, move) == 0:
                return "From there you can lay every card without a swap."
            return "You will need a swap later, but this way lays the most cards first."
        return (
            "A character with an action uses two cards at once."
            if move.cards[1:]
            else "It fits, and leads on well."
        )
    if len(view.hand) == 1:
        return "Only an End card can finish the story, so try for one."
    return {
        "once": "A spare Once Upon a Time card can never be laid.",
        "end": "You only need one End card.",
        "action": "An action is no use without a blue character to go with it.",
    }.get(setup.deck[move.cards[0]].kind, "This is the card that you will miss least.")
