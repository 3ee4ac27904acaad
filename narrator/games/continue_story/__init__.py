"""Continue the Story at the table."""

from collections.abc import Sequence
from random import Random
from typing import ClassVar

from narrator.games import Chapter, Gameplay, Skill, StackedDeal, Turn, stories_in
from narrator.games.continue_story import players
from rules import Action, Card, State
from rules.games.continue_story import HAND, ContinueView


class ContinueDeal(StackedDeal):
    def _room(self) -> int:
        return HAND * self.setup.players

    def _order(self, state: State, pool: list[str], wanted: list[str]) -> tuple[list[str], list[str]]:
        return self._share(state, wanted), wanted


class Continue(Gameplay[ContinueView]):
    deeds: ClassVar = {
        "lead": "began a story with {cards}",
        "skip": "had no card of this colour",
    }
    deal: ClassVar = ContinueDeal

    def choose(self, view: ContinueView, skill: Skill, rng: Random) -> Action:
        if len(view.moves) == 1 or skill == "random":
            return rng.choice(view.moves)
        if skill == "easy":
            return players.easy(view, rng)
        return (
            players.hard(self.setup, view, rng) if skill == "hard" else players.normal(self.deck, view, rng)
        )

    def question(self, view: ContinueView) -> str:
        if view.moves[-1].kind == "pass":
            prize = " It would take the whole pile." if view.phase == "last-call" else ""
            return f"You have no {view.colour} card. Play your jolly?{prize}"
        if len(view.hand) == 1:
            return "Lay your last card!"
        if view.phase == "lead":
            return "Which card begins a new story?"
        jolly = any(self.deck[card].kind == "jolly" for card in view.hand)
        return f"Which {view.colour} card comes next?{' The jolly will do too.' * jolly}"

    def why_not(self, view: ContinueView, card: Card) -> str:
        return f"The {card.name} card is {card.colour}, and this story is {view.colour}."

    def _reason(self, view: ContinueView, move: Action) -> str:
        if move.kind == "pass":
            return "Save the jolly: it may take a bigger pile later."
        if move.kind == "lead":
            return "Beginning with this colour gives you the best chance of collecting cards."
        if view.phase == "last-call":
            return "The jolly takes the whole pile now."
        return (
            "It is this story's colour."
            if self.deck[move.cards[0]].colour
            else "The jolly can be any colour."
        )

    @classmethod
    def chapters(cls, turns: Sequence[Turn], names: Sequence[str], *, finished: bool) -> list[Chapter]:
        outcomes = {turn.story: f"{cls.describe(turn, names)}." for turn in turns if turn.kind == "collect"}
        chapters: list[Chapter] = []
        for story in stories_in(turns):
            colour = next((turn.colour or turn.laid[0].colour for turn in story if turn.laid), None)
            heading = f"The {colour} story" if colour else f"Story {len(chapters) + 1}"
            chapters.append(Chapter(story, heading, colour, outcomes.get(story[0].story, "")))
        return chapters


GAMEPLAY = Continue
