"""What every game's folder provides. The defaults suit a plain game of laying a card and telling a piece."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from random import Random
from typing import ClassVar, Generic, Literal, TypeVar, cast

from narrator.games.stacking import StackedDeal
from narrator.games.turns import Turn, stories_in, the
from narrator.text import count, listed
from rules import CHANCE, GAMES, Action, Card, Colour, Draw, Setup, State, View

Difficulty = Literal["easy", "normal", "hard"]
Skill = Difficulty | Literal["random"]
"""Random play is the yardstick for benchmarks, and is not offered as an opponent."""

GameView = TypeVar("GameView", bound=View)


@dataclass(frozen=True)
class Hint:
    action: Action
    reason: str


@dataclass(frozen=True)
class Reaction:
    action: Action
    seconds: float
    """From the end of the call."""


@dataclass(frozen=True)
class Chapter:
    turns: Sequence[Turn]
    heading: str = ""
    colour: Colour | None = None
    outcome: str = ""


class Gameplay(Generic[GameView]):
    """Whatever plays or advises a seat gets only that seat's view."""

    deeds: ClassVar[Mapping[str, str]] = {}
    """Commentary for each kind of turn, with {cards} for those laid. The past tense suits any name."""
    deal: ClassVar[type[StackedDeal]] = StackedDeal

    def __init__(self, setup: Setup) -> None:
        self.setup, self.deck = setup, setup.deck

    # Chance and the computer players

    def roll(self, state: State, rng: Random) -> Action:
        draw = state.draw()
        assert draw is not None
        return Action(CHANCE, "draw", self._drawn(state, draw, rng))

    def _drawn(self, state: State, draw: Draw, rng: Random) -> tuple[str, ...]:
        return tuple(rng.sample(draw.pool, draw.count))

    def choose(self, view: GameView, skill: Skill, rng: Random) -> Action:
        return rng.choice(view.moves)

    def react(self, view: GameView, skill: Skill, rng: Random) -> Reaction:
        """The answer to a call, in a game that races."""
        raise NotImplementedError

    def settle(self, state: State, reactions: Iterable[Reaction], rng: Random) -> list[Action]:
        """One answer for each seat in a race, quickest first and ties by chance.

        A seat that stayed silent, was early or has the wrong colour keeps its card.
        """
        answers: dict[object, Action] = {}
        for reaction in sorted(reactions, key=lambda reaction: (reaction.seconds, rng.random())):
            if reaction.seconds >= 0 and reaction.action in state.legal_moves(reaction.action.seat):
                answers.setdefault(reaction.action.seat, reaction.action)
        return [*answers.values(), *(Action(seat, "hold") for seat in state.to_act if seat not in answers)]

    def next_actions(self, state: State, skills: Sequence[Skill], rng: Random) -> list[Action]:
        """The computer's move for whoever is to act, or every answer of a race."""
        asked = [(cast(GameView, state.view(int(seat))), skills[int(seat)]) for seat in state.to_act]
        if state.racing:
            return self.settle(state, [self.react(view, skill, rng) for view, skill in asked], rng)
        return [self.choose(*asked[0], rng)]

    def jolly_picture(self, rng: Random) -> str | None:
        """None leaves it to the storyteller."""
        return None

    def retell(self, view: GameView, story: Sequence[Turn], skill: Skill | None, rng: Random) -> str:
        """For a game with retellings. With no skill given, nothing is forgotten."""
        raise NotImplementedError

    # Helping a person

    def question(self, view: GameView) -> str:
        """What the seat is asked when it is to move."""
        return "Pick a card."

    def why_not(self, view: GameView, card: Card) -> str:
        """Why a card in the hand cannot be played."""
        return "That card cannot be played now."

    def hint(self, view: GameView) -> Hint:
        """The same view always gets the same hint."""
        move = self.choose(view, "hard", Random(0))
        return Hint(move, self._reason(view, move))

    def _reason(self, view: GameView, move: Action) -> str:
        return "Put this picture into the story."

    # Commentary and the storybook, which need no setup

    @classmethod
    def describe(cls, turn: Turn, names: Sequence[str]) -> str:
        """For example "Bongo laid the dog and hiding"."""
        return "The story began" if turn.is_opening else f"{names[turn.seat]} {cls._deed(turn)}"

    @classmethod
    def _deed(cls, turn: Turn) -> str:
        if turn.kind == "collect":
            return f"collected {count(turn.collected or 0, 'card')}"
        cards = listed(map(the, turn.laid)) + (f" (it shows: {turn.picture})" if turn.picture else "")
        return cls.deeds.get(turn.kind, "laid {cards}").format(cards=cards or "a piece")

    @classmethod
    def result(cls, winners: Sequence[int], names: Sequence[str]) -> str:
        return who_won(winners, names)

    @classmethod
    def closing_line(cls, winners: Sequence[int], names: Sequence[str]) -> str:
        """The last words of the storybook."""
        return cls.result(winners, names)

    def explanation(self, view: GameView) -> str:
        """Why the game ended as it did."""
        return view.outcome.explanation if view.outcome else ""

    @classmethod
    def chapters(cls, turns: Sequence[Turn], names: Sequence[str], *, finished: bool) -> list[Chapter]:
        return [Chapter(story) for story in stories_in(turns)]


def gameplay_of(game: str) -> type[Gameplay[View]]:
    found: type[Gameplay[View]] = import_module(f"narrator.games.{GAMES[game].home}").GAMEPLAY
    return found


def who_won(winners: Sequence[int], names: Sequence[str]) -> str:
    if not winners:
        return "Nobody won this time."
    named = listed(names[seat] for seat in winners)
    return f"{named} won!" if len(winners) == 1 else f"{named} shared the win!"
