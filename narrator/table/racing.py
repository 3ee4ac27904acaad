"""A race to answer a call: people's slaps and computers' reactions, put in order."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from narrator.games import Reaction
from narrator.judging import check_retelling
from narrator.table.entries import MAX_PICTURE, Played
from narrator.table.history import History
from narrator.table.position import Position
from narrator.text import one_line
from rules import Action

RACE_SECONDS = 5.5
"""To answer in: longer than the slowest computer takes."""
_INSTANT = 0.001
_KEYS = "alczmp"
"""Far apart, so that several hands fit on one keyboard."""


@dataclass(frozen=True)
class Slap:
    """A person's claim."""

    seconds: float
    word: str = ""
    accepted: bool = False
    """The people at the table take the word as naming the picture."""


def slap_keys(screen: Sequence[int]) -> dict[int, str]:
    """For each seat at one keyboard. Somebody alone has the space bar."""
    return dict(zip(screen, " " if len(screen) == 1 else _KEYS, strict=False))


def names(now: Position, seat: int, word: str) -> bool:
    """Other names and a child's spelling count, and any word names the jolly."""
    held = [now.state.deck[card] for card in now.state.hands[seat]]
    word = one_line(word)[:MAX_PICTURE]
    return bool(word) and any(card.kind == "jolly" or check_retelling(word, [card]).passed for card in held)


def claims(now: Position, slaps: Mapping[int, Slap]) -> list[Reaction]:
    """With no clock, people's claims count in the order made, and all before any computer's."""
    made = sorted(slaps.items(), key=lambda each: each[1].seconds)
    return [
        Reaction(_move(now, seat, slap), slap.seconds if now.plan.timed else place * _INSTANT)
        for place, (seat, slap) in enumerate(made)
    ]


def _move(now: Position, seat: int, slap: Slap) -> Action:
    word = one_line(slap.word)[:MAX_PICTURE]
    move = Action(
        seat, "slap", now.state.hands[seat], named=bool(word) and (slap.accepted or names(now, seat, word))
    )
    return replace(move, picture=word) if now.state.invents_picture(move) else move


def reactions(history: History, *, leaving_out: Collection[int]) -> list[Reaction]:
    """How the computer would answer the call for each seat in the race."""
    now, found = history.now, []
    for seat in now.state.to_act:
        if isinstance(seat, int) and seat not in leaving_out:
            view, rng = now.state.view(seat), history.rng(f"race {seat}")
            reaction = now.plan.gameplay.react(view, now.plan.difficulty, rng)
            move = reaction.action
            if move.named and now.state.invents_picture(move):
                move = replace(move, picture=now.plan.gameplay.jolly_picture(rng) or "")
            found.append(Reaction(move, reaction.seconds))
    return found


def race(history: History, answers: Sequence[Reaction]) -> list[Played]:
    now = history.now
    return [now.spoken(move) for move in now.plan.gameplay.settle(now.state, answers, history.rng("ties"))]
