"""The race in Pizza!: people's slaps and computers' reactions, put in order."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from random import Random

from narrator.opponents import Reaction, react, settle
from narrator.table.entries import MAX_PICTURE, Played
from narrator.table.history import History
from narrator.table.position import Position
from narrator.text import one_line
from rules import Action, PizzaState, PizzaView

# Pizza! has no storyteller to invent the jolly's picture.
_JOLLY_CALLS = ("dinosaur", "jellyfish", "spaghetti", "trampoline", "pancake", "walrus", "yeti", "yo-yo")


@dataclass(frozen=True)
class Slap:
    """A person's claim."""

    seconds: float
    word: str = ""
    accepted: bool = False
    """The people at the table take the word as naming the picture (GP-4)."""


def jolly_call(rng: Random) -> str:
    return rng.choice(_JOLLY_CALLS)


def names(now: Position, seat: int, word: str) -> bool:
    """Other names and a child's spelling count, and any word names the jolly (GP-4, GP-8)."""
    from narrator.judging.retelling import check_retelling

    held = [now.state.deck[card] for card in now.state.hands[seat]]
    word = one_line(word)[:MAX_PICTURE]
    return bool(word) and any(card.kind == "jolly" or check_retelling(word, [card]).passed for card in held)


def claim(now: Position, seat: int, slap: Slap) -> Reaction:
    word = one_line(slap.word)[:MAX_PICTURE]
    move = Action(
        seat, "slap", now.state.hands[seat], named=bool(word) and (slap.accepted or names(now, seat, word))
    )
    if now.needs_picture(move):
        move = replace(move, picture=word)
    return Reaction(move, 0.0 if "untimed" in now.plan.setup.options else slap.seconds)


def reactions(history: History, *, leaving_out: Collection[int]) -> list[Reaction]:
    """How the computer would answer the call for each seat in the race."""
    now, found = history.now, []
    for seat in now.state.to_act:
        if isinstance(seat, int) and seat not in leaving_out:
            view, rng = now.state.view(seat), history.rng(f"race {seat}")
            assert isinstance(view, PizzaView)
            reaction = react(now.plan.setup, view, now.plan.difficulty, rng)
            move = reaction.action
            if move.named and now.needs_picture(move):
                move = replace(move, picture=jolly_call(rng))
            found.append(Reaction(move, reaction.seconds))
    return found


def race(history: History, answers: Sequence[Reaction]) -> list[Played]:
    now = history.now
    assert isinstance(now.state, PizzaState)
    return [now.spoken(move) for move in settle(now.state, answers, history.rng("ties"))]
