"""A computer's retelling in Remember the Story: the earlier pieces, as far as it recalls them."""

from collections.abc import Sequence

from narrator.opponents import recall
from narrator.safety import unsafe
from narrator.table.history import History
from narrator.telling import picture_spans
from rules import Card, RememberState


def retelling(history: History, seat: int, *, may_forget: bool) -> str:
    now = history.now
    assert isinstance(now.state, RememberState)
    pictures, pieces = now.state.story_pictures(), now.pieces
    order: Sequence[int] = range(len(pieces))
    if may_forget:
        order = recall(now.state.view(seat), now.plan.difficulty, history.rng("recall"))
    return " ".join(_repeat(pieces[n], pictures[n]) for n in order)


def _repeat(piece: str, picture: Card) -> str:
    """A piece as a computer says it again: with its picture, and never with unsafe words."""
    mention = f"Then came the {picture.name}."
    if unsafe(mention):
        mention = "Then came something else."
    if unsafe(piece):
        return mention
    sentence = piece[:1].upper() + piece[1:] + ("" if piece.rstrip("\"'”’)").endswith(tuple(".!?…")) else ".")
    return sentence if picture_spans(piece, [picture]) else f"{sentence} {mention}"
